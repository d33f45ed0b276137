#include "analysis/run_tree.h"

#include <stdlib.h>

#include "analysis/brief_peak.h"
#include "base/memory.h"
#include "series/columns.h"

enum {
    CPU,
    RSS,
    MEMORY,
    PEAK,
    MEMORY_PEAK,
    BLOCKED,
    ULIMIT,
    ULIMIT_USED,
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
    TRANSIENT,
    VALUES
};

static const char columns[] =
    "cpu_pct rss_mib memory_mib peak_rss_mib peak_memory_mib blocked_count ulimit_mib ulimit_used_mib "
    "cpu_s available_pct major_faults_count read_mib "
    "written_mib rchar_mib wchar_mib cgroup_used_mib cgroup_limit_mib "
    "cgroup_quota_count cgroup_oom_kills_count transient_mib";

/* Programs that only ask for work, which a daemon or another machine does. */
static const char clients[] =
    "docker|docker-compose|nerdctl|kubectl|srun|sbatch|qsub|bsub|jsrun|aprun|flux|pdsh|clush";

/* These also fetch a file or a revision, and so count only if they run for this share of the time.
 */
static const char remote_shells[] = "ssh|rsh";
static const double remote_share = 0.1;

/* Enough for the processes that live at one time. One that loses its place starts anew. */
constexpr int PROCESS_SLOTS = 4093;

struct process {
    long pid;
    double first_mib; /* once the run has warmed up */
    double gain_mib;  /* the most since then */
    struct period seen;
    uint64_t name; /* its first bytes */
    bool is_remote_shell;
};

/* Microseconds. The CPU time of children that have ended comes in ticks of 10 ms, so over less than
 * this, one busy core can read as 1.2. */
constexpr int SHORTEST_PEAK = MICROS / 2;

struct cpu_mark {
    int64_t time;
    double seconds;
};

struct reading {
    struct run *run;
    struct tree *tree;
    struct track tracks[METRICS];
    struct brief_peak brief_peak;
    struct cadence cadence;
    size_t places[VALUES], name_place;
    bool has_remote_shell; /* in the sample under way */
    double remote_seconds;
    double values[VALUES], first[VALUES], last[VALUES];
    double processes_now;         /* in the sample under way */
    double busiest, largest;      /* process of the sample under way */
    struct cpu_mark older, newer; /* SHORTEST_PEAK apart or more, once the run is that old */
    double machine_mib, highest_sum;
    bool shares_pages;
    struct process processes[PROCESS_SLOTS];
    struct process *grower;
    double most_gain;
};

static void check_name(struct reading *reading, struct process *process, struct text name)
{
    uint64_t start = word_load(name.at) & word_mask(name.length < 7 ? name.length : 7);

    if (start != process->name) {
        process->name = start;
        process->is_remote_shell = text_among(name, remote_shells);
        if (!reading->tree->client && text_among(name, clients))
            reading->tree->client = text_copy(name);
    }
    reading->has_remote_shell |= process->is_remote_shell;
}

static void add_process(struct reading *reading, const struct series_reader *reader, long pid,
                        const double *value)
{
    struct process *process = &reading->processes[(unsigned long)pid % PROCESS_SLOTS];
    struct tree *tree = reading->tree;
    double mib = value[tree->sums_rss ? RSS : MEMORY];
    size_t column = reading->name_place;

    reading->processes_now++;
    reading->busiest = larger(reading->busiest, value[CPU] / 100);
    reading->largest = larger(reading->largest, mib);
    tree->largest_mib = larger(tree->largest_mib, tree->sums_rss ? larger(mib, value[PEAK]) : mib);
    if (process->pid != pid || reader->time < period_part(reading->run->period, 0.2, 1).start) {
        process->first_mib = mib;
        process->gain_mib = 0;
        process->seen.start = reader->time;
    }
    process->pid = pid;
    process->gain_mib = larger(process->gain_mib, mib - process->first_mib);
    process->seen.end = reader->time;
    if (column < reader->count)
        check_name(reading, process, series_text(reader, column));
    if (!(mib - process->first_mib > reading->most_gain))
        return;
    reading->most_gain = mib - process->first_mib;
    if (reading->grower != process) {
        AUTO_FREE char *name =
            column_unescape(column < reader->count ? series_text(reader, column) : text_of("?"));

        free(reading->tree->grower);
        reading->tree->grower = memory_format("%s (pid %ld)", name, pid);
        reading->grower = process;
    }
}

/* Before format 4: the sum over processes counts the pages that they share, as after a fork,
 * several times. It cannot be more than the cgroup or the whole machine has in use. */
static double resident_mib(struct reading *reading, const double *value)
{
    double sum = value[RSS] > 0 ? value[RSS] : reading->last[RSS];
    double most = larger(smaller(value[USED], reading->machine_mib * (1 - value[AVAILABLE] / 100)),
                         reading->largest);

    /* The total's peak is that of a sum, unless it is higher than any sum has been. */
    reading->highest_sum = larger(reading->highest_sum, value[RSS]);
    if (value[PEAK] > reading->highest_sum + 1)
        reading->tree->largest_mib = larger(reading->tree->largest_mib, value[PEAK]);
    if (!(value[RSS] > 0))
        return reading->shares_pages ? NAN : sum;
    if (isnan(smaller(value[USED], reading->machine_mib + value[AVAILABLE])) || sum <= 1.1 * most)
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
        enum metric metric;
        double value;
    } samples[] = {
        {METRIC_JOB_MIB, tree->sums_rss ? resident_mib(reading, value) : value[MEMORY]},
        {METRIC_JOB_IO_MIB_PER_S, larger(disk, calls) / seconds},
        {METRIC_JOB_DISK_MIB_PER_S, disk / seconds},
        {METRIC_JOB_FAULTS_PER_S, (value[MAJOR] - last[MAJOR]) / seconds},
        {METRIC_JOB_PROCESSES, reading->processes_now},
        {METRIC_JOB_BLOCKED, value[BLOCKED]},
        {METRIC_BUSIEST_PROCESS, reading->busiest},
        {METRIC_CGROUP_MIB, value[USED]},
        {METRIC_SPARE_MIB, value[LIMIT] - value[USED]},
        {METRIC_ULIMIT_SPARE_MIB, value[ULIMIT] - value[ULIMIT_USED]},
    };

    track_add_with_peak(&reading->tracks[METRIC_JOB_CORES], &run->grid, period, value[CPU] / 100,
                        sustained_cores(reading, period, value));
    for (size_t i = 0; i < COUNT(samples); i++) {
        enum metric metric = samples[i].metric;

        run_add_sample(run, metric_kinds[metric].sum == SUM_NONE ? run->tracks : reading->tracks,
                       metric, period, samples[i].value);
    }
    if (value[ULIMIT_USED] / value[ULIMIT] > larger(tree->ulimit_used_mib / tree->ulimit_mib, 0)) {
        tree->ulimit_mib = value[ULIMIT];
        tree->ulimit_used_mib = value[ULIMIT_USED];
    }
    brief_peak_add(&reading->brief_peak, &run->grid, period, value[TRANSIENT]);
    tree->covered += larger(period_seconds(period_within(period, run->period)), 0);
    reading->remote_seconds += reading->has_remote_shell ? period_seconds(period) : 0;
    reading->has_remote_shell = false;
    run->limit_mib = smaller(run->limit_mib, value[LIMIT]);
    run->cores = smaller(run->cores, value[QUOTA]);
    run->oom_kills = larger(run->oom_kills, value[KILLS]);
    memcpy(reading->last, value, sizeof reading->last);
    reading->busiest = reading->largest = NAN;
    reading->processes_now = 0;
}

/* The kernel knows of peaks that no sample has. */
static void set_peak(struct tree *tree, const struct reading *reading)
{
    const struct run *run = reading->run;
    double known = !tree->sums_rss         ? reading->last[MEMORY_PEAK]
                   : reading->shares_pages ? NAN
                                           : reading->last[PEAK];

    if (!tree->sums_rss && !tree->rank)
        known = larger(known, facts_number(run->facts, "peak_mib"));
    tree->peak_mib = larger(larger(tree->peak_mib, tree->largest_mib), known);
}

/* The kernel's totals miss nothing between samples, but count from a process's start. */
static void set_totals(struct tree *tree, struct reading *reading)
{
    const struct run *run = reading->run;
    const double *last = reading->last, nothing[VALUES] = {0};
    bool is_part = facts_text(run->facts, "attached") || run->period.start > run->origin;
    const double *first = is_part ? reading->first : nothing;

    if (!reading->cadence.started)
        return;
    tree->read_mib = last[READ] - first[READ];
    tree->written_mib = last[WRITTEN] - first[WRITTEN];
    tree->rchar_mib = last[RCHAR] - first[RCHAR];
    tree->wchar_mib = last[WCHAR] - first[WCHAR];
    tree->period.start = tree->period.start > run->period.start ? tree->period.start
                         : run->period.start < tree->period.end ? run->period.start
                                                                : tree->period.end;
    tree->peak_mib = extent_peak(run_extent(run, &reading->tracks[METRIC_JOB_MIB]));
    tree->cpu_seconds = is_part
                            ? extent_integral(run_extent(run, &reading->tracks[METRIC_JOB_CORES]))
                            : last[CPU_SECONDS];
    if (!is_part)
        set_peak(tree, reading);
    brief_peak_place(&reading->brief_peak, &run->grid, tree->sums_rss ? NAN : tree->peak_mib,
                     reading->tracks);
    if (!tree->client && reading->remote_seconds >= remote_share * run_seconds(run))
        tree->client = memory_format("ssh");
}

/* Whether the job went on without the processes that account for its growth. A launcher outlives
 * its command too, but only by a moment. */
static bool outlives_growth(const struct reading *reading)
{
    const struct tree *tree = reading->tree;
    double moment = reading->run->interval_seconds + larger(1, 0.02 * period_seconds(tree->period));
    double half = (tree->growth.last_mib - tree->growth.first_mib) / 2, ended = 0, living = 0;

    FOR_EACH (process, reading->processes, PROCESS_SLOTS) {
        if (process->seen.start > tree->growth.period.end)
            continue;
        if (period_seconds((struct period){process->seen.end, tree->period.end}) > moment)
            ended += process->gain_mib;
        else
            living += process->gain_mib;
    }
    return ended >= half && living < half;
}

/* The current row's values, as far as the one numbered `last`. */
static const double *values_up_to(struct reading *reading, const struct series_reader *reader,
                                  size_t last)
{
    for (size_t i = 0; i <= last; i++)
        reading->values[i] = series_value_or_nan(reader, reading->places[i]);
    return reading->values;
}

void run_tree_read(struct run *run, struct series_reader *reader)
{
    AUTO_FREE struct reading *reading = memory_new(1, sizeof *reading);
    struct tree *tree = APPEND(run->trees, run->tree_count);
    size_t key = series_find(reader, text_of("pid"));
    const char *rank = reader->origin.keys[ORIGIN_RANK];

    *tree = (struct tree){rank ? text_copy(text_of(rank)) : NULL,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          .largest_mib = NAN};
    reading->run = run;
    reading->tree = tree;
    reading->machine_mib = facts_number(run->facts, "memory_mib");
    series_find_each(reader, columns, reading->places);
    reading->name_place = series_find(reader, text_of("name"));
    tree->sums_rss = reading->places[MEMORY] == reader->count;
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
    tree->growth.is_freed = outlives_growth(reading);
    tree->first_processes = track_mean(&reading->tracks[METRIC_JOB_PROCESSES],
                                       grid_find(&run->grid, tree->growth.period.start));
    tree->last_processes = track_mean(&reading->tracks[METRIC_JOB_PROCESSES],
                                      grid_find(&run->grid, tree->growth.period.end));
    tree->needed_cores = run_needed_cores(run, &reading->tracks[METRIC_JOB_CORES]);
    set_totals(tree, reading);
    if (reading->most_gain < (tree->growth.last_mib - tree->growth.first_mib) / 2) {
        free(tree->grower);
        tree->grower = NULL;
    }
    tracks_add_part(run->tracks, &run->grid, reading->tracks, &run->grid);
    tracks_free(reading->tracks, METRICS);
    tracks_free(&reading->brief_peak.transient, 1);
}
