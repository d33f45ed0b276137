#include "analysis/run_tree.h"

#include <stdlib.h>

#include "base/memory.h"
#include "series/columns.h"

enum {
    CPU,
    RSS,
    PEAK,
    CPU_SECONDS,
    AVAILABLE,
    MAJOR,
    READ,
    WRITTEN,
    RCHAR,
    WCHAR,
    USED,
    LIMIT,
    QUOTA,
    KILLS,
    VALUES
};

static const char columns[] =
    "cpu_pct rss_mib peak_rss_mib cpu_s available_pct major_faults_count read_mib "
    "written_mib rchar_mib wchar_mib cgroup_used_mib cgroup_limit_mib "
    "cgroup_quota_count cgroup_oom_kills_count";

/* Enough for the processes that live at one time. One that loses its place starts anew. */
enum { PROCESS_SLOTS = 4093 };

struct process {
    long pid;
    double first_mib; /* once the run has warmed up */
};

/* Microseconds. The CPU time of children that have ended comes in ticks of 10 ms, so over less than
 * this, one busy core can read as 1.2. */
enum { SHORTEST_PEAK = MICROS / 2 };

struct cpu_mark {
    int64_t time;
    double seconds;
};

struct reading {
    struct run *run;
    struct tree *tree;
    struct track tracks[METRICS];
    struct cadence cadence;
    size_t places[VALUES];
    double values[VALUES], first[VALUES], last[VALUES];
    double busiest, largest;      /* process of the sample under way */
    struct cpu_mark older, newer; /* SHORTEST_PEAK apart or more, once the run is that old */
    double machine_mib;
    bool shares_pages;
    struct process processes[PROCESS_SLOTS];
    struct process *grower;
    double most_gain;
};

static void add_process(struct reading *reading, const struct series_reader *reader, long pid,
                        const double *value)
{
    struct process *process = &reading->processes[(unsigned long)pid % PROCESS_SLOTS];

    reading->busiest = fmax(reading->busiest, value[CPU] / 100);
    reading->largest = fmax(reading->largest, value[RSS]);
    reading->tree->peak_mib = fmax(reading->tree->peak_mib, value[PEAK]);
    if (process->pid != pid || reader->time < period_part(reading->run->period, 0.2, 1).start)
        *process = (struct process){pid, value[RSS]};
    if (!(value[RSS] - process->first_mib > reading->most_gain))
        return;
    reading->most_gain = value[RSS] - process->first_mib;
    if (reading->grower != process) {
        size_t column = series_find(reader, text_of("name"));
        AUTO_FREE char *name =
            column_unescape(column < reader->count ? series_text(reader, column) : text_of("?"));

        free(reading->tree->grower);
        reading->tree->grower = memory_format("%s (pid %ld)", name, pid);
        reading->grower = process;
    }
}

/* The sum over processes counts the pages that they share, as after a fork, several times. It
 * cannot be more than the cgroup or the whole machine has in use. */
static double resident_mib(struct reading *reading, const double *value)
{
    double sum = value[RSS] > 0 ? value[RSS] : reading->last[RSS];
    double most = fmax(fmin(value[USED], reading->machine_mib * (1 - value[AVAILABLE] / 100)),
                       reading->largest);

    if (!(value[RSS] > 0))
        return reading->shares_pages ? NAN : sum;
    if (isnan(fmin(value[USED], reading->machine_mib + value[AVAILABLE])) || sum <= 1.1 * most)
        return sum;
    reading->shares_pages = true;
    return most;
}

/* The cores that a sample shows to have been in use for at least SHORTEST_PEAK; 0 if it cannot. */
static double sustained_cores(struct reading *reading, struct period period, const double *value)
{
    struct cpu_mark now = {period.end, value[CPU_SECONDS]};

    if (!reading->newer.time)
        reading->older = reading->newer = now;
    if (now.time - reading->newer.time >= SHORTEST_PEAK) {
        reading->older = reading->newer;
        reading->newer = now;
    }
    struct period since = {reading->older.time, now.time};

    if (period.end - period.start >= SHORTEST_PEAK || isnan(now.seconds))
        return value[CPU] / 100;
    return since.end - since.start < SHORTEST_PEAK
               ? 0
               : (now.seconds - reading->older.seconds) / period_seconds(since);
}

static void add_total(struct reading *reading, int64_t time, const double *value)
{
    struct run *run = reading->run;
    struct tree *tree = reading->tree;
    const double *last = reading->last;
    double seconds = (double)(time - reading->cadence.last) / MICROS;
    double disk = value[READ] - last[READ] + value[WRITTEN] - last[WRITTEN];
    double calls = value[RCHAR] - last[RCHAR] + value[WCHAR] - last[WCHAR];

    if (!reading->cadence.started || time <= run->period.start)
        memcpy(reading->first, value, sizeof reading->first);
    tree->period = (struct period){reading->cadence.started ? tree->period.start : time, time};
    struct period period = run_step(run, LOG_TREE, &reading->cadence, time);
    const struct {
        struct track *track;
        double value;
    } samples[] = {
        {&reading->tracks[METRIC_JOB_MIB], resident_mib(reading, value)},
        {&reading->tracks[METRIC_JOB_IO_MIB_PER_S], fmax(disk, calls) / seconds},
        {&reading->tracks[METRIC_JOB_DISK_MIB_PER_S], disk / seconds},
        {&reading->tracks[METRIC_JOB_FAULTS_PER_S], (value[MAJOR] - last[MAJOR]) / seconds},
        {&run->tracks[METRIC_BUSIEST_PROCESS], reading->busiest},
        {&run->tracks[METRIC_SPARE_MIB], value[LIMIT] - value[USED]},
    };

    track_add_with_peak(&reading->tracks[METRIC_JOB_CORES], &run->grid, period, value[CPU] / 100,
                        sustained_cores(reading, period, value));
    for (size_t i = 0; i < COUNT(samples); i++)
        track_add(samples[i].track, &run->grid, period, samples[i].value);
    run->limit_mib = fmin(run->limit_mib, value[LIMIT]);
    run->cores = fmin(run->cores, value[QUOTA]);
    run->oom_kills = fmax(run->oom_kills, value[KILLS]);
    memcpy(reading->last, value, sizeof reading->last);
    reading->busiest = reading->largest = NAN;
}

/* The kernel's totals miss nothing between samples, but count from a process's start. */
static void set_totals(struct tree *tree, const struct reading *reading)
{
    const struct run *run = reading->run;
    const double *last = reading->last, nothing[VALUES] = {0};
    bool is_part = facts_text(run->facts, "attached") || run->period.start > run->origin;
    const double *first = is_part ? reading->first : nothing;
    double sampled_peak = extent_peak(run_extent(run, &reading->tracks[METRIC_JOB_MIB]));

    if (!reading->cadence.started)
        return;
    tree->read_mib = fmax(last[READ] - first[READ], last[RCHAR] - first[RCHAR]);
    tree->written_mib = fmax(last[WRITTEN] - first[WRITTEN], last[WCHAR] - first[WCHAR]);
    tree->period.start = tree->period.start > run->period.start ? tree->period.start
                         : run->period.start < tree->period.end ? run->period.start
                                                                : tree->period.end;
    if (is_part) {
        tree->cpu_seconds = extent_integral(run_extent(run, &reading->tracks[METRIC_JOB_CORES]));
        tree->peak_mib = sampled_peak;
    } else {
        tree->cpu_seconds = last[CPU_SECONDS];
        tree->peak_mib =
            fmax(fmax(tree->peak_mib, sampled_peak), reading->shares_pages ? NAN : last[PEAK]);
    }
}

/* The current row's values, as far as the one numbered `last`. */
static const double *values_up_to(struct reading *reading, const struct series_reader *reader,
                                  size_t last)
{
    for (size_t i = 0; i <= last; i++)
        reading->values[i] =
            reading->places[i] < reader->count ? series_value(reader, reading->places[i]) : NAN;
    return reading->values;
}

void run_tree_read(struct run *run, struct series_reader *reader)
{
    AUTO_FREE struct reading *reading = memory_new(1, sizeof *reading);
    struct tree *tree = APPEND(run->trees, run->tree_count);
    size_t key = series_find(reader, text_of("pid"));
    const char *rank = reader->origin.keys[ORIGIN_RANK];
    struct text names = text_of(columns);

    *tree =
        (struct tree){rank ? text_copy(text_of(rank)) : NULL, NAN, NAN, NAN, NAN, .grower = NULL};
    reading->run = run;
    reading->tree = tree;
    reading->machine_mib = facts_number(run->facts, "memory_mib");
    for (size_t i = 0; i < VALUES; i++)
        reading->places[i] = series_find(reader, text_word(&names));
    while (series_next(reader)) {
        struct text pid = series_text(reader, key);

        if (text_is(pid, "all"))
            add_total(reading, reader->time, values_up_to(reading, reader, VALUES - 1));
        else
            add_process(reading, reader, strtol(pid.at, NULL, 10),
                        values_up_to(reading, reader, PEAK));
    }
    tree->growth = growth_find(&reading->tracks[METRIC_JOB_MIB], &run->grid,
                               period_within(tree->period, run->period));
    tree->needed_cores = run_needed_cores(run, &reading->tracks[METRIC_JOB_CORES]);
    set_totals(tree, reading);
    if (reading->most_gain < (tree->growth.last_mib - tree->growth.first_mib) / 2) {
        free(tree->grower);
        tree->grower = NULL;
    }
    tracks_add_part(run->tracks, &run->grid, reading->tracks, &run->grid);
    tracks_free(reading->tracks, METRICS);
}
