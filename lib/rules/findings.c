#include "rules/findings.h"

#include "analysis/humanize.h"
#include "base/memory.h"
#include "base/message.h"
#include "runs/pile/pile_listing.h"

struct finding *findings_add(struct findings *findings, const struct run *run,
                             const struct episode *episode, double lost, const char *format, ...)
{
    struct finding *finding = APPEND(findings->all, findings->count);
    char text[2048];

    FORMAT_INTO(text, format);
    *finding = (struct finding){
        .rule = findings->rule,
        .text = memory_format("%s.", text),
        .advice = findings->rule->advice,
        .lost = lost,
        .period = episode ? episode->longest : run->period,
        .is_scattered = episode && episode->seconds > 1.05 * period_seconds(episode->longest),
        .phase = episode && episode->phase ? memory_format("%s", episode->phase) : NULL,
    };
    return finding;
}

void finding_add_key(struct finding *finding, const char *name, const char *value)
{
    if (value)
        *APPEND(finding->keys, finding->key_count) =
            (struct finding_key){name, memory_format("%s", value)};
}

const struct finding *findings_find(const struct findings *findings, const char *list)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);)
        for (size_t i = 0; i < findings->count; i++)
            if (text_among(name, "any") || text_among(name, findings->all[i].rule->name))
                return &findings->all[i];
    return NULL;
}

const struct finding *findings_cause_of(const struct findings *findings,
                                        const struct finding *finding)
{
    return finding->rule->folds_under ? findings_find(findings, finding->rule->folds_under) : NULL;
}

char *findings_details(const struct findings *findings, const struct finding *finding)
{
    char *details = memory_format("%s", finding->advice);

    for (size_t i = 0; i < findings->count; i++)
        if (findings_cause_of(findings, &findings->all[i]) == finding)
            memory_append(&details, " ", "Also: %s", findings->all[i].text);
    return details;
}

void findings_tabulate(const struct findings *findings, struct table *table)
{
    table_add_columns(table, "time rule duration_s lost_s phase name advice");
    FOR_EACH (finding, findings->all, findings->count) {
        table_add_time(table, finding->period.start);
        table_add_text(table, finding->rule->name);
        table_add_number(table, period_seconds(finding->period), 4);
        table_add_number(table, finding->lost, 4);
        table_add_text(table, finding->phase);
        table_add_text(table, finding->text);
        table_add_text(table, finding->advice);
    }
}

char *finding_when(const struct finding *finding, int64_t start)
{
    double from = period_seconds((struct period){start, finding->period.start});

    return memory_format(
        "%s%s to %s", finding->is_scattered ? "longest: " : "",
        humanize_seconds(round(from * 10) / 10).text,
        humanize_seconds(round((from + period_seconds(finding->period)) * 10) / 10).text);
}

char *findings_describe_none(const struct findings *findings)
{
    const struct run *run = &findings->job->whole;
    bool has_gpus = run->gpu_count || run->job_gpu_count, has_steps = false;

    for (size_t i = 0; i < run->marks->count; i++)
        has_steps |= run->marks->all[i].kind == MARK_STEP;
    const struct {
        bool holds;
        const char *text;
    } gaps[] = {
        {!episode_matters(run, run_seconds(run)), "load and leaks (the run is too short)"},
        {!run->tree_count, "the job's own processes (no log)"},
        {run->tree_count && run_coverage(run, FIGURE_PEAK) < WELL_COVERED,
         "the time without samples"},
        {!run->tracks[METRIC_BUSY_CORES].bins && !run->tracks[METRIC_BUSY_PCT].bins,
         "the machine's CPUs (no log)"},
        {!run->tracks[METRIC_USED_MIB].bins, "the machine's memory (no log)"},
        {facts_are_of_pile(run->facts) && !findings->job->host_count &&
             !run->tracks[METRIC_DISK_BUSY_PCT].bins,
         "how busy the disks were (no log)"},
        {!has_gpus, "GPUs (no log)"},
        {run->tracks[METRIC_GPU_UTIL_PCT].parts < run->job_gpu_count, "GPU load (not measurable)"},
        {!has_steps, "the pace of steps (none are marked)"},
        {!facts_text(run->facts, "status"), "how the job ended (no exit status)"},
    };
    AUTO_FREE char *list = NULL;

    for (size_t i = 0; i < COUNT(gaps); i++)
        if (gaps[i].holds)
            memory_append(&list, ", ", "%s", gaps[i].text);
    return memory_format(list ? "No findings. Not checked: %s." : "No findings.", list);
}

void findings_write(const struct findings *findings, struct output *output, size_t most)
{
    AUTO_FREE char *none = findings->count ? NULL : findings_describe_none(findings);
    size_t count = 0;

    if (none)
        humanize_paragraph(output, "", "%s", none);
    FOR_EACH (finding, findings->all, findings->count) {
        if (findings_cause_of(findings, finding) || ++count > most)
            continue;
        AUTO_FREE char *when = finding_when(finding, findings->job->whole.origin);
        AUTO_FREE char *number = memory_format("%3zu. ", count),
                       *details = findings_details(findings, finding);

        humanize_paragraph(output, number, "%s [%s]", finding->text, when);
        humanize_paragraph(output, "     ", "%s", details);
    }
    if (count > most)
        output_format(output, "     and %zu more\n", count - most);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->all[i].text);
        free(findings->all[i].phase);
        FOR_EACH (key, findings->all[i].keys, findings->all[i].key_count)
            free(key->value);
        free(findings->all[i].keys);
    }
    free(findings->all);
}
