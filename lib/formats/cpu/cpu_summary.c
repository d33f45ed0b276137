#include "formats/cpu/cpu_summary.h"

#include <stdlib.h>

#include "base/memory.h"

/* Shares of a CPU's time are kept in hundredths of a percent, so that their sums are exact. */
constexpr int WHOLE = 10000;
constexpr int PERCENT = 100;
constexpr int ROUNDING = 5 * PERCENT;

enum share { SHARE_USER, SHARE_SYSTEM, SHARE_IOWAIT, SHARE_STEAL, SHARES };

static const char columns[] = "\tcores_count\tbusy_count\tbusiest_pct\tuser_pct\tsystem_pct"
                              "\tiowait_pct\tsteal_pct\tnode_cores_count\tnode_busy_count";

/* Some cores, and how many cores' worth of them were busy. */
struct use {
    double cores, busy;
};

/* The sums over some rows. */
struct load {
    int cores;
    int64_t busy, busiest, shares[SHARES];
};

struct sample {
    struct moment time;
    struct load all, chosen, others;
    bool has_share[SHARES];
    int rows, last_cpu; /* rows counts offline CPUs too, but not "all" */
    bool cut;
    long damaged_before;
};

struct cpu_summary {
    struct filter *filter;
    const bool *chosen;
    int expected;
    bool is_subset; /* this run has rows for only some of the CPUs that "all" covers */
    bool in_sample;
    struct sample sample;
    int previous_rows; /* of the run's last whole sample, or -1 */
};

static bool take_cpu(const char **list, long *cpu)
{
    char *end;

    if (!is_digit(**list))
        return false;
    *cpu = strtol(*list, &end, 10);
    *list = end;
    return *cpu < MOST_CPUS;
}

bool cpu_list_parse(const char *list, bool chosen[MOST_CPUS])
{
    for (long first, last; take_cpu(&list, &first); list++) {
        last = first;
        if (*list == '-') {
            list++;
            if (!take_cpu(&list, &last) || last < first)
                return false;
        }
        while (first <= last)
            chosen[first++] = true;
        if (*list != ',')
            return !*list;
    }
    return false;
}

struct cpu_summary *cpu_summary_open(struct filter *filter)
{
    struct cpu_summary *summary = memory_new(1, sizeof *summary);

    *summary = (struct cpu_summary){
        .filter = filter, .chosen = filter->settings.chosen_cpus, .previous_rows = -1};
    return summary;
}

static bool is_chosen(const struct cpu_summary *summary, int cpu)
{
    return !summary->chosen || summary->chosen[cpu];
}

static double mean_pct(const struct load *load, int64_t sum)
{
    return load->cores ? (double)sum / PERCENT / load->cores : NAN;
}

/* Whether the sample has a row for every online CPU. `mpstat -P all,0` has as few rows as a machine
 * with most CPUs offline, but then their load differs from that of "all". */
static bool has_whole_machine(struct cpu_summary *summary, const struct load *rows)
{
    const struct sample *sample = &summary->sample;

    if (!sample->all.cores || !sample->rows)
        return sample->rows && sample->rows == summary->expected;
    summary->is_subset |=
        2 * sample->rows < summary->expected &&
        llabs(rows->busy - sample->all.busy * rows->cores) > (int64_t)ROUNDING * rows->cores;
    return !summary->is_subset;
}

static struct use use_of_rows(const struct load *rows)
{
    return (struct use){rows->cores, rows->cores ? (double)rows->busy / WHOLE : NAN};
}

static struct use use_of_mean(const struct cpu_summary *summary, const struct load *all, int cores)
{
    if (!summary->expected)
        return (struct use){NAN, NAN};
    return (struct use){cores, cores * mean_pct(all, all->busy) / 100};
}

static char *put_use(char *to, struct use use)
{
    return series_put_rounded(series_put_rounded(to, use.cores, 0), use.busy, 2);
}

static char *put_node(char *to, struct cpu_summary *summary)
{
    const struct sample *sample = &summary->sample;
    struct load rows = {.cores = sample->chosen.cores + sample->others.cores,
                        .busy = sample->chosen.busy + sample->others.busy};

    return put_use(to, has_whole_machine(summary, &rows)
                           ? use_of_rows(&rows)
                           : use_of_mean(summary, &sample->all, summary->expected));
}

/* Adds the columns of the chosen CPUs. If the log has only the row "all", that row is used,
 * provided that every CPU is chosen. */
static char *put_chosen(char *to, const struct cpu_summary *summary)
{
    static const struct load unknown;
    const struct sample *sample = &summary->sample;
    const struct load *load = &sample->chosen;

    if (sample->rows) {
        to = put_use(to, use_of_rows(load));
    } else {
        int cores = 0;

        for (int cpu = 0; cpu < summary->expected; cpu++)
            cores += is_chosen(summary, cpu);
        load = !summary->chosen || (cores && cores == summary->expected) ? &sample->all : &unknown;
        to = put_use(to, use_of_mean(summary, load, cores));
    }
    to = series_put_rounded(to, sample->chosen.cores ? (double)load->busiest / PERCENT : NAN, 2);
    for (int i = 0; i < SHARES; i++)
        to =
            series_put_rounded(to, sample->has_share[i] ? mean_pct(load, load->shares[i]) : NAN, 2);
    return to;
}

static void write_sample(struct cpu_summary *summary)
{
    struct filter *filter = summary->filter;
    struct series_writer *series = filter->settings.summary_aside ? &filter->side : &filter->series;

    series_start(series, columns);
    char *to = series_begin_row(series, &summary->sample.time, 0);

    series_end_row(series, put_node(put_chosen(to, summary), summary));
}

/* Writes the sample, unless damage or the end of the run took some of its rows: those CPUs would
 * look offline. */
RARE static void end_sample(struct cpu_summary *summary, bool ends_run)
{
    const struct sample *sample = &summary->sample;
    struct input *input = &summary->filter->input;
    bool damaged = input->damaged > sample->damaged_before;
    int rows_due = summary->previous_rows >= 0 ? summary->previous_rows
                   : damaged                   ? summary->expected
                                               : 0;

    if (!summary->in_sample)
        return;
    summary->in_sample = false;
    if (sample->cut || (sample->rows < rows_due && (damaged || ends_run))) {
        /* mpstat writes a sample line by line, and may be stopped or read between two. */
        if (sample->cut || damaged)
            input_damage(input, "a sample lacks some of its CPUs, and is left out");
        return;
    }
    write_sample(summary);
    summary->previous_rows = sample->rows;
}

void cpu_summary_begin_run(struct cpu_summary *summary, int count)
{
    end_sample(summary, true);
    summary->expected = count;
    summary->previous_rows = -1;
    summary->is_subset = false;
}

void cpu_summary_add_gap(struct cpu_summary *summary)
{
    int expected = summary->expected;

    cpu_summary_begin_run(summary, 0);
    summary->sample = (struct sample){.time = summary->filter->gap_end};
    write_sample(summary);
    summary->expected = expected;
}

RARE static void begin_sample(struct cpu_summary *summary)
{
    end_sample(summary, false);
    summary->in_sample = true;
    summary->sample = (struct sample){.time = summary->filter->timeline.now,
                                      .damaged_before = summary->filter->input.damaged};
}

RARE static int64_t hundredths_general(const char *line, struct cell cell)
{
    double value = cell_value(line, cell);

    return value > 0 ? llround(fmin(value, 1e6) * PERCENT) : 0;
}

/* A percentage, in hundredths. A column that the log lacks is part of another, so it is 0. */
static inline int64_t hundredths(const char *line, struct cell cell)
{
    if (cell.form != CELL_PLAIN || cell.decimals != 2 || cell.length > 8)
        return cell.form ? hundredths_general(line, cell) : 0;
    uint64_t word = word_load(line + cell.at) << (64 - 8 * cell.length);

    return number_of_lanes((word & 0x0f0f0f0f0f) << 8 | (word & 0x0f0f000000000000));
}

/* hundredths(), with a shortcut for a column that is 0.00 on most machines. */
static inline int64_t rare_hundredths(const char *line, struct cell cell)
{
    return cell.length == 4 && memcmp(line + cell.at, "0.00", 4) == 0 ? 0 : hundredths(line, cell);
}

static inline void add_load(struct load *load, const char *line, const struct cell *values,
                            bool with_shares)
{
    int64_t iowait = rare_hundredths(line, values[CPU_IOWAIT]);
    int64_t steal = rare_hundredths(line, values[CPU_STEAL]);
    int64_t busy = WHOLE - hundredths(line, values[CPU_IDLE]) - iowait - steal;

    load->cores++;
    load->busy += busy > 0 ? busy : 0;
    if (!with_shares)
        return;
    load->busiest = busy > load->busiest ? busy : load->busiest;
    load->shares[SHARE_USER] +=
        hundredths(line, values[CPU_USR]) + rare_hundredths(line, values[CPU_NICE]) +
        rare_hundredths(line, values[CPU_GUEST]) + rare_hundredths(line, values[CPU_GNICE]);
    load->shares[SHARE_SYSTEM] += hundredths(line, values[CPU_SYS]) +
                                  rare_hundredths(line, values[CPU_IRQ]) +
                                  hundredths(line, values[CPU_SOFT]);
    load->shares[SHARE_IOWAIT] += iowait;
    load->shares[SHARE_STEAL] += steal;
}

static void note_shares(struct sample *sample, const struct cell *values)
{
    static const enum cpu_value leaders[SHARES] = {CPU_USR, CPU_SYS, CPU_IOWAIT, CPU_STEAL};

    for (int i = 0; i < SHARES; i++)
        sample->has_share[i] = values[leaders[i]].form != CELL_MISSING;
}

void cpu_summary_add(struct cpu_summary *summary, int cpu, const char *line,
                     const struct cell *values)
{
    struct sample *sample = &summary->sample;

    if (!summary->in_sample || cpu <= sample->last_cpu ||
        summary->filter->timeline.now.seconds != sample->time.seconds)
        begin_sample(summary);
    sample->last_cpu = cpu;
    sample->rows += cpu != CPU_ALL;
    if (values) {
        struct load *load = cpu == CPU_ALL            ? &sample->all
                            : is_chosen(summary, cpu) ? &sample->chosen
                                                      : &sample->others;

        if (!load->cores)
            note_shares(sample, values);
        sample->cut |= values[CPU_IDLE].form == CELL_MISSING;
        add_load(load, line, values, load != &sample->others);
    }
    /* End the sample at its last row, so that a live log is not written a sample late. */
    if (cpu == CPU_ALL ? summary->previous_rows == 0 : cpu == summary->expected - 1)
        end_sample(summary, false);
}
