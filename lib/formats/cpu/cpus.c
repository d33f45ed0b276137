#include "formats/cpu/cpus.h"

#include "base/memory.h"
#include "formats/cpu/cpu_summary.h"
#include "formats/cpu/parsed_cpus.h"
#include "series/columns.h"

/* The writers of the tables that are asked for besides the series; NULL for the others. */
struct cpus {
    struct parsed_cpus *parsed;
    struct cpu_summary *summary;
    bool seen[1 + MOST_CPUS]; /* "all", and then each CPU, if it has had a row */
};

const char *const cpu_value_names[CPU_VALUES] = {
    "usr|user", "nice", "sys|system", "iowait", "irq", "soft", "steal", "guest", "gnice", "idle",
};

static void end_file(struct filter *filter)
{
    if (filter->cpus->summary)
        cpu_summary_begin_run(filter->cpus->summary, 0);
}

static void end(struct filter *filter)
{
    if (filter->cpus->parsed)
        parsed_cpus_close(filter->cpus->parsed);
    free(filter->cpus->summary);
    free(filter->cpus);
}

void cpus_open(struct filter *filter)
{
    const struct filter_settings *settings = &filter->settings;

    if (filter->cpus || settings->family != FAMILY_CPU)
        return;
    filter->cpus = memory_new(1, sizeof *filter->cpus);
    filter->end_file = end_file;
    filter->end = end;
    if (settings->parsed || settings->parsed_copy)
        filter->cpus->parsed = parsed_cpus_open(
            settings->parsed ? &filter->output : &filter->parsed_copy, &filter->input);
    if (settings->summary || settings->summary_aside)
        filter->cpus->summary = cpu_summary_open(filter);
}

void cpus_expect(struct filter *filter, int count)
{
    count = count <= MOST_CPUS ? count : 0;
    if (filter->cpus && filter->cpus->parsed)
        parsed_cpus_expect(filter->cpus->parsed, count);
    if (filter->cpus && filter->cpus->summary)
        cpu_summary_begin_run(filter->cpus->summary, count);
}

bool cpus_is_label(struct text word)
{
    return text_is(word, "all") || (text_is_digits(word) && word.length <= 8);
}

static int may_be_zero(const char *line, struct cell cell)
{
    return (cell.form == CELL_MISSING) | (line[cell.at] == '0');
}

/* Before version 11.7.3, sysstat wrote zeros for an offline CPU, for its idle time too. */
RARE static bool is_offline(const char *line, const struct cell *values)
{
    if (values[CPU_USR].form == CELL_MISSING && values[CPU_IDLE].form != CELL_MISSING)
        return false;
    for (int i = 0; i < CPU_VALUES; i++)
        if (cell_value(line, values[i]) > 0)
            return false;
    return true;
}

/* Only a share of three digits that is not 100 can be. */
static inline bool may_be_impossible(const char *line, const struct cell *values)
{
    bool may = false;

#pragma GCC unroll 16
    for (int i = 0; i < CPU_VALUES; i++)
        if (__builtin_expect(values[i].point > 2 || values[i].form == CELL_OTHER, 0))
            may |= values[i].point != 3 || memcmp(line + values[i].at, "100", 3) != 0;
    return may;
}

/* The shares of a row have one divisor, so if one is impossible, none is right. */
RARE static bool is_impossible(struct filter *filter, const char *line, const struct cell *values)
{
    const char *const *column_names = family_kind(FAMILY_CPU)->values.names;

    for (int i = 0; i < CPU_VALUES; i++) {
        struct column_group range = column_group_of("cores", text_of(column_names[i]));
        double value = cell_value(line, values[i]);

        if (value < range.least || value > range.most) {
            input_damage(&filter->input, "%s of %.10g is impossible; its row is nan",
                         column_names[i], value);
            return true;
        }
    }
    return false;
}

static inline void write_series_row(struct filter *filter, struct series_writer *series,
                                    struct text label, const char *line, const struct cell *values)
{
    if (!series->started)
        series_declare(series, &filter->input, "\tcpu", &family_kind(FAMILY_CPU)->values,
                       (1 << CPU_VALUES) - 1, "");
    char *to = series_begin_row(series, &filter->timeline.now, 0);

    series_end_row(series, series_put_cells(series, series_put_text(to, label), line, values));
}

RARE static void write_gap(struct filter *filter)
{
    const struct filter_settings *settings = &filter->settings;

    if (filter->cpus->summary)
        cpu_summary_add_gap(filter->cpus->summary);
    for (int cpu = CPU_ALL; cpu < MOST_CPUS; cpu++) {
        if (!filter->cpus->seen[1 + cpu])
            continue;
        char label[2 * TEXT_PADDING] = "all";

        if (cpu != CPU_ALL)
            snprintf(label, sizeof label, "%d", cpu);
        if (!settings->parsed && !settings->summary)
            filter_write_gap(filter, &filter->series, text_of(label));
        if (cpu == CPU_ALL && settings->side && !settings->summary_aside)
            filter_write_gap(filter, &filter->side, text_of(label));
    }
}

void cpus_add(struct filter *filter, struct text label, const char *line,
              const struct cell values[CPU_VALUES])
{
    static const struct cell missing[CPU_VALUES];
    int cpu = *label.at == 'a' ? CPU_ALL : (int)number_of_word(word_load(label.at), label.length);

    if (cpu >= MOST_CPUS) {
        input_fail(&filter->input, "CPU %d is beyond the limit of %d CPUs", cpu, MOST_CPUS);
        return;
    }
    if (filter->has_gap && filter_take_gap(filter))
        write_gap(filter);
    filter->cpus->seen[1 + cpu] = true;
    filter->samples++;
    bool is_wrong = may_be_impossible(line, values) && is_impossible(filter, line, values);

    if (is_wrong || ((may_be_zero(line, values[CPU_USR]) & may_be_zero(line, values[CPU_IDLE])) &&
                     is_offline(line, values)))
        values = missing;
    if (filter->cpus->parsed)
        parsed_cpus_add(filter->cpus->parsed, &filter->timeline.now, cpu, line, values[CPU_USR],
                        values[CPU_IDLE]);
    if (filter->cpus->summary)
        cpu_summary_add(filter->cpus->summary, cpu, line,
                        values == missing && !filter->input.cut && (!is_wrong || cpu == CPU_ALL)
                            ? NULL
                            : values);
    if (!filter->settings.parsed && !filter->settings.summary)
        write_series_row(filter, &filter->series, label, line, values);
    if (cpu == CPU_ALL && filter->settings.side && !filter->settings.summary_aside)
        write_series_row(filter, &filter->side, label, line, values);
}
