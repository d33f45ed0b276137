#include "formats/dialects.h"

#include "base/csv.h"
#include "base/memory.h"
#include "series/columns.h"

/* How far to look for a log of our own family after a line of another: one file can hold both. */
enum { MIXED_LOG_LINES = 500 };

static const struct dialect dialects[] = {
    {"nvidia-smi CSV log", smi_query_recognise, smi_query_read},
    {"nvidia-smi stats log", smi_stats_recognise, smi_stats_read},
    {"nvidia-smi dmon or pmon log", smi_monitor_recognise, smi_monitor_read},
    {"nvidia-smi table", smi_table_recognise, smi_table_read},
    {"mpstat or sar report", sysstat_recognise, sysstat_read},
    {"mpstat JSON report", mpstat_json_recognise, mpstat_json_read},
    {"PARSED_sys_util file", parsed_sys_util_recognise, parsed_sys_util_read},
    {"/proc/meminfo log", meminfo_recognise, meminfo_read},
    {"free(1) log", free_recognise, free_read},
    {"log of /proc/diskstats or /proc/net/dev", proc_io_recognise, proc_io_read},
    {"log of /proc/interrupts or /proc/softirqs", proc_interrupts_recognise, proc_interrupts_read},
    {"perf stat log", perf_stat_recognise, perf_stat_read},
};

static const struct {
    const char *command, *reads;
} families_known[] = {
    {"mpstat2parsed", "mpstat or sar -u"},
    {"meminfo2used", "/proc/meminfo, free or sar -r"},
    {"smi2series", "nvidia-smi"},
    {"gpumemfilter", "nvidia-smi --query-compute-apps or pmon"},
    {"io2series", "/proc/diskstats or /proc/net/dev"},
    {"irq2series", "/proc/interrupts or /proc/softirqs"},
    {"perf2series", "perf stat -I"},
};

const char *dialect_command(unsigned families)
{
    return families_known[__builtin_ctz(families)].command;
}

const struct dialect *dialect_of(struct text line, unsigned *families)
{
    for (size_t i = 0; i < COUNT(dialects); i++)
        if ((*families = dialects[i].recognise(line)))
            return &dialects[i];
    return NULL;
}

/* What the lines that showed no dialect of ours looked like. */
struct findings {
    const struct dialect *foreign;
    unsigned foreign_families;
    bool text, binary, series, csv_rows, blank_separated_rows;
};

static bool is_mostly_numbers(const struct text *fields, size_t count)
{
    size_t numbers = 0;

    for (size_t i = 0; i < count; i++)
        numbers += fields[i].length && is_digit(*fields[i].at);
    return count && 2 * numbers >= count;
}

static void inspect(struct findings *findings, const struct input *input, struct text line)
{
    struct text fields[64];
    size_t count = csv_split(line, csv_separator(line), fields, COUNT(fields));

    findings->text |= text_trim(line).length > 0;
    findings->binary |= input->cleaned && !line.length;
    for (size_t i = 0; i < line.length; i++)
        findings->binary |= line.at[i] > 0 && line.at[i] < '\a';
    findings->series |= text_starts(line, "time\t");
    if (count > 1 || text_ends(line, " %") || text_ends(line, " MiB") || text_is_digits(line)) {
        findings->csv_rows |= count <= COUNT(fields) && is_mostly_numbers(fields, count);
        return;
    }
    count = text_words(line, fields, COUNT(fields));
    findings->blank_separated_rows |=
        count >= 6 && count <= COUNT(fields) && is_mostly_numbers(fields, count);
}

static void explain(struct input *input, enum family family, const struct findings *findings)
{
    const char *reads = families_known[__builtin_ctz(family)].reads;
    bool is_smi = family & (FAMILY_GPU | FAMILY_PROCESSES);

    if (findings->foreign)
        input_fail(input, "this %s is for %s", findings->foreign->name,
                   dialect_command(findings->foreign_families));
    else if (findings->binary)
        input_fail(input, "holds binary data or UTF-16, not the text of a log");
    else if (!input->ended && !findings->series && !findings->csv_rows &&
             !findings->blank_separated_rows)
        input_fail(input, "is no log of %s, as far as the limit of %d MiB shows", reads,
                   INPUT_LONGEST_LINE >> 20);
    else if (!findings->text)
        input_fail(input, "is empty");
    else if (findings->series)
        input_fail(input, "is a series already; tplot draws it");
    else if (findings->csv_rows && is_smi)
        input_fail(input, "no header names the columns; name them with --fields, as they were "
                          "given to nvidia-smi");
    else if (findings->blank_separated_rows)
        input_fail(input, "has rows of numbers, but no header line of %s names their columns",
                   reads);
    else
        input_fail(input, "is no log of %s", reads);
}

/* With --fields, any row of that many fields will do. */
static bool fits_fields(struct text line, const char *fields)
{
    return text_trim(line).length && *line.at != '#' &&
           csv_split(line, csv_separator(line), NULL, 0) ==
               csv_split(text_of(fields), ',', NULL, 0);
}

const struct dialect *dialect_find(struct input *input, const struct filter_settings *settings,
                                   struct text *sign)
{
    struct findings findings = {0};
    size_t offset = 0;
    int lines_left = MIXED_LOG_LINES;

    for (long before = 0; lines_left > 0; before++) {
        bool has_a_guess = findings.foreign || findings.binary || findings.series;
        unsigned families = 0;

        if (!input_peek(input, &offset, sign, has_a_guess ? INPUT_BRIEFLY : INPUT_FOREVER))
            break;
        const struct dialect *dialect = sign->length ? dialect_of(*sign, &families) : NULL;

        if (!dialect && settings->fields && fits_fields(*sign, settings->fields)) {
            dialect = &dialects[0];
            families = settings->family;
        }
        if (families & settings->family) {
            input->preamble = before;
            return dialect;
        }
        if (dialect && !findings.foreign) {
            findings.foreign = dialect;
            findings.foreign_families = families;
        }
        inspect(&findings, input, *sign);
        lines_left -= has_a_guess;
    }
    if (settings->fields && findings.csv_rows && !findings.foreign)
        input_fail(input, "no row has as many fields as --fields names");
    explain(input, settings->family, &findings);
    return NULL;
}
