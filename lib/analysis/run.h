/* A run on one machine, as its series, marks and facts show it. A series is known by its columns,
 * and any may be missing. */
#pragma once

#include "analysis/activity.h"
#include "analysis/fit.h"
#include "analysis/growth.h"
#include "analysis/output_metrics.h"
#include "series/facts.h"

/* The logs in which a hole can be told. */
enum run_log { LOG_CPU, LOG_MEMORY, LOG_TREE, LOG_GPU, RUN_LOGS };

struct gpu {
    char *name; /* its key: "0" */
    struct track tracks[METRICS];
    struct fit util; /* these two are of all its samples, also outside the period */
    double least_mib, interval_seconds;
    int64_t first_answer; /* the time of its first reading, or 0 */
    double lost_at;       /* Unix seconds from which nvidia-smi could not reach some GPU, or NaN */
    bool is_jobs;         /* the job was given it, or nothing says otherwise */
    bool is_used;         /* and has put it to work, or nothing can tell */
};

/* The processes of the job, or of one of its ranks. */
struct tree {
    char *rank; /* or NULL */
    double cpu_seconds, peak_mib;
    double read_mib, written_mib;       /* from and to disks */
    double rchar_mib, wchar_mib;        /* through read and write, also of pipes and devices */
    double ulimit_mib, ulimit_used_mib; /* where a process came nearest to such a limit */
    double largest_mib;                 /* the most that one process had */
    bool sums_rss; /* its log is of before format 4, and counts a shared page for each process */
    double covered, unseen; /* seconds: with samples, and after the last while it ran on */
    char *client;           /* the name of a process that has work done elsewhere, or NULL */
    double needed_cores;    /* were enough for 95% of the time */
    struct period period;
    bool is_cut; /* its log stops early, so its end and its totals are not known */
    struct growth growth;
    double first_processes, last_processes; /* how many there were at the two ends of that */
    char *grower; /* "name (pid 12)" of the process that accounts for most of that, or NULL */
};

struct run {
    const struct facts *facts;
    const struct marks *marks;
    int64_t origin;       /* when it started */
    struct period period; /* that is looked at */
    struct grid grid;
    struct track tracks[METRICS];
    struct track logs[RUN_LOGS]; /* cover the time that each log does */
    double interval_seconds;     /* the longest that is usual in one of those */
    struct gpu *gpus;
    size_t gpu_count, job_gpu_count, used_gpu_count;
    size_t working_gpu_count; /* of those in use, how many were not idle throughout */
    size_t outside_gpu_count; /* of the job's others, how many were busy for other processes */
    bool lacks_gpus;          /* it was given some on a machine where none was recorded */
    double outside_util; /* the most that a GPU was busy, on average, for other processes alone; or
                                    NaN */
    double least_covered[FIGURES]; /* the share of the time for which the worst part has samples */
    int64_t cut_at;                /* when the first tree was cut, or INT64_MAX */
    struct tree *trees;
    size_t tree_count;
    struct activity activity;
    struct output_metrics metrics;
    char *busiest_disk; /* that was saturated most often, or NULL */

    /* NaN if not known. */
    double cores; /* that the job may use: its CPUs, or its quota if that is less */
    double machine_mib, limit_mib, oom_kills;
};

/* Moves on to a sample by which holes in a log are told, and returns its period. */
struct period run_step(struct run *run, enum run_log log, struct cadence *cadence, int64_t time);

/* Adds a sample to one of a set of tracks, as a reading or a mean. */
static inline void run_add_sample(const struct run *run, struct track tracks[METRICS],
                                  enum metric metric, struct period period, double value)
{
    (metric_kinds[metric].sample == SAMPLE_MEAN ? track_add : track_add_reading)(
        &tracks[metric], &run->grid, period, value);
}

/* A log that has no sample for so many seconds has a hole. */
static inline double run_shortest_hole(const struct run *run)
{
    return fmax((double)SHORTEST_HOLE / MICROS, 3 * run->interval_seconds);
}

/* Adds the run of one host to that of its job, which takes over its trees. */
void run_absorb(struct run *whole, struct run *part);

void run_free(struct run *run);

static inline double run_seconds(const struct run *run)
{
    return period_seconds(run->period);
}

/* Whether some of a mark lies in the time that is looked at. */
static inline bool run_shows(const struct run *run, const struct mark *mark)
{
    return mark->end >= run->period.start && mark->start <= run->period.end;
}

/* Whether it is of a machine, and not of a command that was recorded. */
static inline bool run_is_bare(const struct run *run)
{
    const struct facts *facts = run->facts;

    if (!facts_text(facts, "format"))
        return facts_text(facts, "timing") || !run->tree_count;
    return (facts_number(facts, "format") > 0 && !facts_text(facts, "command") &&
            !facts_text(facts, "attached") && !facts_text(facts, "ranks") &&
            !facts_text(facts, "cpu_s"));
}

/* Whether its steps were found in its output, and not given. */
static inline bool run_has_found_steps(const struct run *run)
{
    const char *found = facts_text(run->facts, "found");

    return found && strstr(found, "steps");
}

static inline bool run_has_date(const struct run *run)
{
    return run->origin >= EARLIEST_DATE;
}

constexpr int SATURATED_DISK_PCT = 90;

/* A track over the whole run. */
static inline struct extent run_extent(const struct run *run, const struct track *track)
{
    return track_extent(track, &run->grid, run->period);
}

/* The track of a metric. Where the job's processes were not recorded, the machine's cores and
 * memory stand in for theirs. */
static inline const struct track *run_track(const struct run *run, enum metric metric)
{
    if (!run->tree_count && (metric == METRIC_JOB_CORES || metric == METRIC_JOB_MIB))
        metric = metric == METRIC_JOB_CORES ? METRIC_BUSY_CORES : METRIC_USED_MIB;
    return &run->tracks[metric];
}

/* A metric's mean in one bin. */
static inline double run_mean(const struct run *run, enum metric metric, size_t bin)
{
    return track_mean(run_track(run, metric), bin);
}

/* A figure that is a level or an integral, from what is known of its metric. */
double figure_of_extent(enum figure figure, struct extent extent);

/* Such a figure for the whole run. The kernel's own accounts of the job's CPU time and memory miss
 * nothing between samples, and are taken where there are any. */
double run_figure(const struct run *run, enum figure figure);

/* A copy of a GPU without the readings that are not the job's alone. It shares the tracks. */
struct gpu run_own_part_of_gpu(const struct run *run, const struct gpu *gpu);

/* How many cores were enough for 95% of the time. */
double run_needed_cores(const struct run *run, const struct track *cores);

/* Whether the job's cores were set aside for it, and are not just all that the machine has. */
bool run_was_granted_cores(const struct run *run);

/* The CPU time of the job; NaN if only the machine's is known. */
double run_cpu_seconds(const struct run *run);

/* That over the time that it covers; NaN for a run so short that starting it took much of it. */
double run_mean_cores(const struct run *run);

/* The share of the run for which a figure has samples; of ranks, hosts and GPUs, the least. */
double run_coverage(const struct run *run, enum figure figure);

/* Under this share, a figure says how much of the run it covers. */
#define WELL_COVERED 0.9

/* The most memory that the job may have had in a period, if a brief peak of unknown time was in it;
 * NaN unless that is well above `mib`. */
double run_possible_mib(const struct run *run, struct period period, double mib);

/* The job's peak, with brief ones of its ranks taken to have come together where they may have. */
static inline double run_safe_mib(const struct run *run)
{
    return fmax(run_figure(run, FIGURE_PEAK),
                extent_peak(run_extent(run, &run->tracks[METRIC_JOB_POSSIBLE_MIB])));
}

constexpr int LEAST_DOUBT_MIB = 32;

/* By how many MiB the peak of the job's memory may be off, or 0 if that is too little to matter. */
double run_memory_doubt(const struct run *run);

/* That, and what brief peaks of ranks may add. */
static inline double run_peak_doubt(const struct run *run)
{
    double peak = run_figure(run, FIGURE_PEAK);

    return run_memory_doubt(run) + fmax(run_possible_mib(run, run->period, peak) - peak, 0);
}

/* Whether children that nobody waited for may have used a part of the CPU time that matters. */
static inline bool run_misses_cpu_time(const struct run *run)
{
    return facts_number(run->facts, "cpu_doubt_s") > 0.02 * fmax(run_cpu_seconds(run), 1);
}

/* The name of a program of the job that has had its work done outside of it, or NULL. */
const char *run_find_client(const struct run *run);

/* The limit on the job's memory, wherever it comes from; else what its machines have. */
double run_memory_limit(const struct run *run);

/* The tree in which a process came nearest to its "ulimit -v" or "-d", or NULL. */
const struct tree *run_ulimited_tree(const struct run *run);
