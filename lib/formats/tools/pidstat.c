/* Reads pidstat. The tables that it prints one below the other for a sample make one row for each
 * process. */
#include "formats/dialect.h"
#include "formats/tools/sysstat_banner.h"
#include "formats/tools/sysstat_tables.h"

static const struct term terms[] = {
    {"%CPU", "cpu_pct", 1},
    {"%usr", "usr_pct", 1},
    {"%system", "sys_pct", 1},
    {"%wait", "wait_pct", 1},
    {"minflt/s", "minor_faults_per_s", 1},
    {"majflt/s", "major_faults_per_s", 1},
    {"VSZ", "virtual_mib", KIB},
    {"RSS", "rss_mib", KIB},
    {"%MEM", "mem_pct", 1},
    {"kB_rd/s", "read_mib_per_s", KIB},
    {"kB_wr/s", "written_mib_per_s", KIB},
    {"cswch/s", "voluntary_switches_per_s", 1},
    {"nvcswch/s", "forced_switches_per_s", 1},
    {"threads", "threads_count", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"%usr|RSS|kB_rd/s|cswch/s|threads", FAMILY_TASKS, terms, "PID|TGID", .name = "Command"},
    {0},
};

/* With -I, %CPU is divided by the number of CPUs, and its parts are not. */
static void complete(struct tool_sample *sample, struct row *row)
{
    double parts = row_get(sample, row, "usr_pct") + row_get(sample, row, "sys_pct");

    if (parts > 0.2 && parts > 1.5 * row_get(sample, row, "cpu_pct") + 0.1)
        row_set(sample, row, "cpu_pct", parts);
}

static const struct tool tool = {.vocabularies = vocabularies,
                                 .quirks.complete = complete,
                                 .starts_with_time = true,
                                 .take_aside = sysstat_take_aside};

static unsigned recognise(struct text line)
{
    if (sysstat_banner_parse(line, &(struct sysstat_banner){0}))
        return FAMILY_UNTOLD;
    return text_find(line, "Command") ? rows_recognise(&tool, line) : 0;
}

static void read_log(struct filter *filter, struct text sign)
{
    sysstat_banner_weigh_date(filter, sign);
    rows_read(filter, &tool, NULL);
}

const struct dialect pidstat_dialect = {"pidstat report", recognise, .read = read_log};
