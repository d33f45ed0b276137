#include "rules/check.h"

#include <stdlib.h>

#include "base/command.h"
#include "rules/rules.h"

#define RULE_ADDRESS(name) &name##_rule,
static const struct rule *const rules[] = {RULES(RULE_ADDRESS)};

constexpr int HOSTS_NAMED = 3;

/* The findings of one rule on all hosts. They are told as the worst of them. */
struct alike {
    struct finding worst;
    const char *host;
    const char **hosts; /* that one too */
    size_t host_count;
};

/* Leaves the finding, or the one that was the worst so far, to be freed. */
static void gather(struct alike *alike, struct finding *finding, const char *host)
{
    if (!alike->host_count || alike->hosts[alike->host_count - 1] != host)
        *APPEND(alike->hosts, alike->host_count) = host;
    if (!alike->host || finding->lost > alike->worst.lost || finding->rate > alike->worst.rate) {
        struct finding former = alike->worst;

        alike->worst = *finding;
        alike->host = host;
        *finding = former;
    }
}

static void check_host(const struct run *run, struct host *host, void *context)
{
    struct alike *by_rule = context;

    for (size_t i = 0; i < COUNT(rules); i++) {
        struct findings findings = {.rule = rules[i]};

        if (rules[i]->scope == OF_MACHINE)
            rules[i]->check(&findings, run);
        for (size_t at = 0; at < findings.count; at++)
            gather(&by_rule[i], &findings.all[at], host->name);
        host->finding_count += findings.count;
        findings_free(&findings);
    }
}

static void add_worst(struct findings *findings, struct alike *alike)
{
    char *text = memory_format("On %s: %s", alike->host, alike->worst.text);
    size_t named = 0, others = alike->host_count - 1;

    for (size_t i = 0; i < alike->host_count && named < HOSTS_NAMED; i++)
        if (alike->hosts[i] != alike->host)
            memory_append(&text, named++ ? ", " : " Likewise on ", "%s", alike->hosts[i]);
    if (others > named)
        memory_append(&text, " ", "and %zu more", others - named);
    memory_append(&text, "", "%s", others ? "." : "");
    /* The GPUs and ranks of a finding are those of the worst host. */
    bool has_keys = alike->worst.key_count;

    for (size_t i = 0; i < alike->host_count; i++)
        if (!has_keys || alike->hosts[i] == alike->host)
            finding_add_key(&alike->worst, "host", alike->hosts[i]);
    free(alike->worst.text);
    free(alike->hosts);
    alike->worst.text = text;
    *APPEND(findings->all, findings->count) = alike->worst;
}

static int compare_losses(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    double first = fmax(a->lost, -1), second = fmax(b->lost, -1);

    return first != second ? (first < second ? 1 : -1) : strverscmp(a->text, b->text);
}

bool check_job(struct findings *findings, struct job *job)
{
    struct alike by_rule[COUNT(rules)] = {0};

    findings->job = job;
    if (!job_read(job, check_host, by_rule))
        return false;
    for (size_t i = 0; i < COUNT(rules); i++) {
        findings->rule = rules[i];
        if (by_rule[i].host)
            add_worst(findings, &by_rule[i]);
        else if (rules[i]->scope == OF_JOB || !job->host_count)
            rules[i]->check(findings, &job->whole);
    }
    SORT(findings->all, findings->count, compare_losses);
    return true;
}

const char *check_rules_of_option(const char *list)
{
    AUTO_FREE char *names = memory_format("any");

    for (size_t i = 0; i < COUNT(rules); i++)
        memory_append(&names, "|", "%s", rules[i]->name);
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);)
        if (!text_among(name, names))
            command_misuse("there is no rule '%.*s', only %s", TEXT_SHOWN(name), names);
    return list;
}
