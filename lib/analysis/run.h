/* A run on one machine, as its series, marks and facts show it. A series is known by its columns,
 * and any may be missing. */
#pragma once

#include "analysis/fit.h"
#include "analysis/growth.h"
#include "series/facts.h"

/* The logs in which a hole can be told. */
enum run_log { LOG_CPU, LOG_MEMORY, LOG_TREE, LOG_GPU, RUN_LOGS };

struct gpu {
    char *name; /* its key: "0" */
    struct track tracks[METRICS];
    struct fit util; /* these two are of all its samples, also outside the period */
    double least_mib;
    bool is_jobs; /* the job was given it, or nothing says otherwise */
    bool is_used; /* and has put it to work */
};

/* The processes of the job, or of one of its ranks. */
struct tree {
    char *rank; /* or NULL */
    double cpu_seconds, peak_mib, read_mib, written_mib;
    double needed_cores; /* were enough for 95% of the time */
    struct period period;
    bool is_cut; /* the log of its machine stops early, so its end and its totals are not known */
    struct growth growth;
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
    struct tree *trees;
    size_t tree_count;

    /* NaN if not known. */
    double cores; /* that the job may use: its CPUs, or its quota if that is less */
    double machine_mib, limit_mib, oom_kills;
};

/* Moves on to a sample by which holes in a log are told, and returns its period. */
struct period run_step(struct run *run, enum run_log log, struct cadence *cadence, int64_t time);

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

/* Whether it ended badly, or its recorder did. */
static inline bool run_has_failed(const struct run *run)
{
    return facts_number(run->facts, "status") > 0 || facts_is(run->facts, "state", "killed");
}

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

/* How many cores were enough for 95% of the time. */
double run_needed_cores(const struct run *run, const struct track *cores);

/* Whether the job's cores were set aside for it, and are not just all that the machine has. */
bool run_was_granted_cores(const struct run *run);

/* The CPU time of the job; NaN if only the machine's is known. */
double run_cpu_seconds(const struct run *run);

/* That over the run's time; NaN for a run so short that starting it took much of the CPU time. */
static inline double run_mean_cores(const struct run *run)
{
    return run_seconds(run) < 0.05 ? NAN : run_cpu_seconds(run) / run_seconds(run);
}
