/* A run on one machine, as its series, marks and facts show it. A series is known by its columns,
 * and any may be missing. */
#pragma once

#include "analysis/fit.h"
#include "analysis/growth.h"
#include "series/facts.h"

enum run_track {
    /* Of the CPUs that the job may use, whoever uses them. */
    TRACK_BUSY_CORES,
    TRACK_BUSIEST_CORE, /* from 0 to 1 */
    TRACK_WAITING_CORES,
    TRACK_STOLEN_CORES,
    /* Of the machine. */
    TRACK_USED_MIB,
    TRACK_SWAP_MIB,
    /* Of the job's process trees together. */
    TRACK_JOB_CORES,
    TRACK_JOB_MIB,
    TRACK_JOB_IO_MIB_PER_S, /* through read and write, and from and to disks */
    TRACK_JOB_DISK_MIB_PER_S,
    TRACK_JOB_MAJOR_FAULTS_PER_S,
    TRACK_BUSIEST_PROCESS, /* in cores; only its peaks mean anything */
    TRACK_SPARE_MIB,       /* under the limit of its cgroup */
    /* Of the job's GPUs together. */
    TRACK_GPU_UTIL_PCT,
    TRACK_GPU_MIB,
    TRACK_GPU_WATTS,
    RUN_TRACKS,
};

enum gpu_track {
    GPU_UTIL_PCT,
    GPU_IDLE, /* 1 while it is, like the next two */
    GPU_CAPPED,
    GPU_SLOWED, /* by heat or the hardware */
    GPU_CLOCK_MHZ,
    GPU_MIB,
    GPU_WATTS,
    GPU_JOB_MIB,
    GPU_OTHERS_MIB,
    GPU_TRACKS,
};

/* The logs in which a hole can be told. */
enum run_log { LOG_CPU, LOG_MEMORY, LOG_TREE, LOG_GPU, RUN_LOGS };

struct gpu {
    char *name; /* its key: "0" */
    struct track tracks[GPU_TRACKS];
    double total_mib, top_clock_mhz;
    struct fit util; /* these three are of all its samples, also outside the period */
    double least_mib, most_mib;
    bool is_jobs; /* the job was given it, or nothing says otherwise */
    bool is_used; /* and has put it to work */
};

/* The processes of the job, or of one of its ranks. */
struct tree {
    char *rank; /* or NULL */
    double cpu_seconds, peak_mib, read_mib, written_mib;
    double needed_cores; /* were enough for 95% of the time */
    struct period period;
    struct growth growth;
    char *grower; /* "name (pid 12)" of the process that accounts for most of that, or NULL */
};

struct run {
    struct facts facts;
    struct marks marks;
    int64_t origin;       /* when it started */
    struct period period; /* that is looked at */
    struct grid grid;
    struct track tracks[RUN_TRACKS];
    struct track logs[RUN_LOGS]; /* cover the time that each log does */
    double interval_seconds;     /* the longest that is usual in one of those */
    struct gpu *gpus;
    size_t gpu_count, job_gpu_count, used_gpu_count;
    size_t gauged_gpu_count, metered_gpu_count; /* of the job's, those that tell load, and power */
    struct tree *trees;
    size_t tree_count;

    /* NaN if not known. */
    double cores; /* that the job may use: the lesser of the next two */
    double listed_cores, quota_cores, machine_cores;
    double machine_mib, limit_mib, gpu_total_mib, oom_kills;
};

/* Reads files, of which "-" is stdin, and the *.tsv of folders. False, and reported, if one cannot
 * be read; the run must be freed either way. */
bool run_load(struct run *run, char *const *paths);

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
    return facts_number(&run->facts, "status") > 0 || facts_is(&run->facts, "state", "killed");
}

/* A track over the whole run. */
static inline struct extent run_extent(const struct run *run, const struct track *track)
{
    return track_extent(track, &run->grid, run->period);
}

/* The cores in use: the job's if that was recorded, else all that were busy. */
static inline const struct track *run_cores(const struct run *run)
{
    return &run->tracks[run->tree_count ? TRACK_JOB_CORES : TRACK_BUSY_CORES];
}

/* Likewise for memory. */
static inline const struct track *run_memory(const struct run *run)
{
    return &run->tracks[run->tree_count ? TRACK_JOB_MIB : TRACK_USED_MIB];
}

/* How many cores were enough for 95% of the time. */
double run_needed_cores(const struct run *run, const struct track *cores);

/* Whether the job's cores were set aside for it, and are not just all that the machine has. */
bool run_was_granted_cores(const struct run *run);

/* The most memory that was in use, also between samples where the kernel has told. */
double run_peak_mib(const struct run *run);

/* The CPU time of the job; NaN if only the machine's is known. */
double run_cpu_seconds(const struct run *run);

/* That over the run's time; NaN for a run so short that starting it took much of the CPU time. */
static inline double run_mean_cores(const struct run *run)
{
    return run_seconds(run) < 0.05 ? NAN : run_cpu_seconds(run) / run_seconds(run);
}
