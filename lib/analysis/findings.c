#include "analysis/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/paragraph.h"
#include "analysis/rules.h"
#include "base/command.h"
#include "base/memory.h"

static const char rules[] = "gpu-idle|gpu-unused|gpu-uneven|gpu-throttled|gpu-shared|gpu-growth|"
                            "one-core|cores-unused|cpu-shared|io-wait|swapping|memory-growth|"
                            "out-of-memory|slowing|stall|hole|failed|straggler|idle-node";

const char *findings_rules_of_option(const char *list)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);)
        if (!text_is(name, "any") && !text_among(name, rules))
            command_misuse("there is no rule '%.*s', only any|%s", TEXT_SHOWN(name), rules);
    return list;
}

bool findings_include(const struct findings *findings, const char *list)
{
    for (struct text rest = text_of(list), name; text_split(&rest, ',', &name);)
        for (size_t i = 0; i < findings->count; i++)
            if (text_is(name, "any") || text_among(name, findings->all[i].rule))
                return true;
    return false;
}

struct finding *findings_add(struct findings *findings, const struct run *run,
                             const struct episode *episode, struct finding finding,
                             const char *format, ...)
{
    char text[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    finding.text = memory_format("%s.", text);
    if (!finding.period.end)
        finding.period = episode ? episode->longest : run->period;
    finding.is_scattered = episode && episode->seconds > 1.05 * period_seconds(episode->longest);
    if (episode && episode->phase)
        finding.phase = memory_format("%s", episode->phase);
    *APPEND(findings->all, findings->count) = finding;
    return &findings->all[findings->count - 1];
}

void findings_check(struct findings *findings, const struct run *run)
{
    rules_for_gpus(findings, run);
    rules_for_cpus(findings, run);
    rules_for_memory(findings, run);
    rules_for_logs(findings, run);
}

static int compare_losses(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    double first = fmax(a->lost, -1), second = fmax(b->lost, -1);

    return first != second ? (first < second ? 1 : -1) : strverscmp(a->text, b->text);
}

void findings_sort(struct findings *findings)
{
    if (findings->count)
        qsort(findings->all, findings->count, sizeof *findings->all, compare_losses);
}

void findings_tabulate(const struct findings *findings, struct table *table)
{
    table_add_columns(table, "time rule duration_s lost_s phase name advice");
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->all[i];

        table_add_time(table, finding->period.start);
        table_add_text(table, finding->rule);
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

void findings_write(const struct findings *findings, struct output *output, int64_t start,
                    size_t most)
{
    for (size_t i = 0; i < findings->count && i < most; i++) {
        const struct finding *finding = &findings->all[i];
        char *when = finding_when(finding, start), *number = memory_format("%3zu. ", i + 1);

        paragraph_write(output, number, "%s [%s]", finding->text, when);
        paragraph_write(output, "     ", "%s", finding->advice);
        free(number);
        free(when);
    }
    if (findings->count > most)
        output_format(output, "     and %zu more\n", findings->count - most);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->all[i].text);
        free(findings->all[i].phase);
    }
    free(findings->all);
}
