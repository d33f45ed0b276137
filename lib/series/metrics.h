/* What the columns of our series mean. The tables here and in metrics.c drive the plots, the
 * statistics, the summary and the comparison. A column that is not in them is still drawn and
 * summed up, by the unit in which its name ends. */
#pragma once

#include "base/text.h"
#include "series/states.h"

struct unit {
    const char *suffix;   /* "_mib" */
    const char *quantity; /* "Memory"; units of one quantity convert into each other */
    const char *symbol;   /* "MiB" */
    double size;          /* in the quantity's smallest unit */
};

/* A sample is a reading at an instant, or a mean over the interval before its stamp. */
enum sample { SAMPLE_UNKNOWN, SAMPLE_READING, SAMPLE_MEAN };

/* What a series is about. */
struct subject {
    const char *name;     /* which its series has in a folder: "memory" */
    const char *known_by; /* columns that it has; of those joined by "|", one is enough */
    const char *title;    /* of its own picture */
    const char *totals;   /* filters for the rows that sum it up, or NULL for all */
    bool is_detail;       /* it is left out where a run is summed up */
    bool is_sparse;       /* a tool may list an entity only in the samples in which it is active */
    bool has_shares;      /* its columns are the states of states.h, which add up to a whole */
    bool has_own_panels;  /* each name in it is another quantity, with a scale of its own */
    bool is_idle_when_absent; /* an entity that a sample does not list has used nothing */
    unsigned top;             /* how many entities its own picture shows, or 0 for all */
    int height;               /* of that picture, or 0 for the default */
};

/* The pictures of a run, as bits. */
enum view {
    VIEW_OWN = 1 << 0,      /* of one log */
    VIEW_SHARED = 1 << 1,   /* is added to that if the job had only some of the CPUs */
    VIEW_OVERVIEW = 1 << 2, /* of a run on one machine */
    VIEW_MORE = 1 << 3,     /* is added to that in the report */
    VIEW_JOB = 1 << 4,      /* the same two for a job of ranks and hosts */
    VIEW_JOB_MORE = 1 << 5,
    VIEW_OVERLAY = 1 << 6, /* of several runs */
    VIEW_BARE = 1 << 7,    /* are added to the overview of a pile of logs, of one host or several */
    VIEW_BARE_HOSTS = 1 << 8,
    VIEW_LIVE = 1 << 9, /* of a run that is followed, on one host or several */
    VIEW_LIVE_JOB = 1 << 10,
    VIEW_BY_HOST = 1 << 11, /* is no picture: in this panel, the ranks of each host are added up */
};

struct panel_kind {
    const char *subjects; /* joined by "|" */
    unsigned views;
    const char *label;   /* or NULL for that of its unit */
    const char *columns; /* as for -y; of a term "a|b", the first that the series has counts */
    const char *filters; /* as for -w, with blanks between; the last may name a $fact */
};

/* What an axis says of a column whose name would not tell. */
struct column_title {
    const char *column, *title;
};

/* Columns of some subjects, both joined by "|". A value outside its range is impossible. */
struct column_group {
    const char *subjects, *columns;
    enum sample sample;
    double least, most;
};

struct metric_kind {
    const char *subject;
    const char *column; /* or NULL if the analysis works it out */
    enum sample sample;
    enum { SUM_NONE, SUM_TOTAL, SUM_MEAN } sum; /* over a job's GPUs, ranks and hosts */
};

/* What the analysis follows over time: METRIC_NAME, and the members of its metric_kind. */
#define METRIC_ROWS(ROW)                                                                           \
    /* Of the CPUs that the job may use, whoever uses them. */                                     \
    ROW(CORES, "cpu", "cores_count", READING, NONE)                                                \
    ROW(BUSY_CORES, "cpu", "busy_count", MEAN, TOTAL)                                              \
    ROW(BUSIEST_PCT, "cpu", "busiest_pct", MEAN, NONE)                                             \
    ROW(IOWAIT_PCT, "cpu", "iowait_pct", MEAN, NONE)                                               \
    ROW(STEAL_PCT, "cpu", "steal_pct", MEAN, NONE)                                                 \
    ROW(USER_PCT, "cpu", "user_pct", MEAN, NONE)                                                   \
    ROW(SYSTEM_PCT, "cpu", "system_pct", MEAN, NONE)                                               \
    ROW(BUSY_PCT, "cpu", NULL, MEAN, MEAN) /* also where their number is not known */              \
    /* Of the whole machine. */                                                                    \
    ROW(MACHINE_CORES, "cpu", "node_cores_count", READING, NONE)                                   \
    ROW(USED_MIB, "memory", "used_mib", READING, TOTAL)                                            \
    ROW(MACHINE_MIB, "memory", "total_mib", READING, NONE)                                         \
    ROW(AVAILABLE_MIB, "memory", "available_mib", READING, NONE)                                   \
    ROW(DISK_BUSY_PCT, "disks", NULL, MEAN, NONE) /* of the busiest */                             \
    ROW(SWAP_MIB, "memory", "swap_used_mib", READING, NONE)                                        \
    ROW(PACKAGE_WATTS, "node_sensors", "cpu_package_w", MEAN, TOTAL)                               \
    ROW(DRAM_WATTS, "node_sensors", "cpu_dram_w", MEAN, TOTAL)                                     \
    ROW(NODE_WATTS, "node_sensors", "node_w", MEAN, TOTAL)                                         \
    ROW(GPU_UTIL_PCT, "gpu", "util_pct", MEAN, MEAN)                                               \
    ROW(GPU_SM_PCT, "gpu", "sm_active_pct", MEAN, MEAN)                                            \
    ROW(GPU_TENSOR_PCT, "gpu", "tensor_active_pct", MEAN, MEAN)                                    \
    ROW(GPU_MIB, "gpu", "mem_used_mib", READING, TOTAL)                                            \
    ROW(GPU_TOTAL_MIB, "gpu", "mem_total_mib", READING, TOTAL)                                     \
    ROW(GPU_WATTS, "gpu", "power_w", MEAN, TOTAL)                                                  \
    ROW(GPU_CLOCK_MHZ, "gpu", "sm_clock_mhz", READING, NONE)                                       \
    ROW(GPU_CAPPED_PCT, "gpu", "power_capped_pct", READING, NONE)                                  \
    ROW(GPU_HOT_PCT, "gpu", "thermal_slowdown_pct", READING, NONE)                                 \
    ROW(GPU_BRAKED_PCT, "gpu", "hw_slowdown_pct", READING, NONE)                                   \
    /* These two are 1 while the GPU is so; slowed is hot or braked. */                            \
    ROW(GPU_IDLE, "gpu", NULL, MEAN, NONE)                                                         \
    ROW(GPU_SLOWED, "gpu", NULL, MEAN, NONE)                                                       \
    ROW(GPU_ANSWERS, "gpu", NULL, MEAN, NONE) /* 1 while it gives any reading */                   \
    ROW(GPU_JOB_MIB, "gpu_job", NULL, READING, NONE)                                               \
    ROW(GPU_OTHERS_MIB, "gpu_job", NULL, READING, NONE)                                            \
    ROW(JOB_CORES, "tree", NULL, MEAN, TOTAL)                                                      \
    ROW(JOB_MIB, "tree", NULL, READING, TOTAL)                                                     \
    /* With a peak whose time is not known, wherever that may have been. */                        \
    ROW(JOB_POSSIBLE_MIB, "tree", NULL, READING, TOTAL)                                            \
    /* Through read and write, or from and to disks if that is more. */                            \
    ROW(JOB_IO_MIB_PER_S, "tree", NULL, MEAN, TOTAL)                                               \
    ROW(JOB_DISK_MIB_PER_S, "tree", NULL, MEAN, TOTAL)                                             \
    ROW(JOB_FAULTS_PER_S, "tree", NULL, MEAN, TOTAL) /* major ones */                              \
    ROW(BUSIEST_PROCESS, "tree", NULL, MEAN, NONE)   /* in cores */                                \
    ROW(JOB_PROCESSES, "tree", NULL, READING, TOTAL)                                               \
    ROW(JOB_BLOCKED, "tree", NULL, READING, TOTAL) /* threads that wait for a disk */              \
    ROW(CGROUP_MIB, "tree", NULL, READING, NONE)   /* of all in the cgroup that has the limit */   \
    ROW(SPARE_MIB, "tree", NULL, READING, NONE)    /* under that limit */                          \
    ROW(ULIMIT_SPARE_MIB, "tree", NULL, READING, NONE)                                             \
    ROW(THROTTLED, "breakdown", NULL, MEAN, MEAN)    /* the share of a quota's periods */          \
    ROW(STATE_TREES, "breakdown", NULL, MEAN, TOTAL) /* of which the states are known */

#define METRIC_NAME(name, ...) METRIC_##name,
/* Then comes one for each state: the sum of its shares in those trees. */
enum metric { METRIC_ROWS(METRIC_NAME) METRIC_FIRST_STATE, METRICS = METRIC_FIRST_STATE + STATES };

static inline enum metric metric_of_state(enum state state)
{
    return (enum metric)((unsigned)state + METRIC_FIRST_STATE);
}

/* What the summary, the phase table and the comparison tell of a stretch of time. */
enum figure {
    FIGURE_COUNT,
    FIGURE_TOTAL,
    FIGURE_EACH,
    FIGURE_CORES,
    FIGURE_PEAK,
    FIGURE_GPU_UTIL,
    FIGURE_GPU_PEAK,
    FIGURE_ENERGY,
    FIGURE_ENERGY_EACH,
    FIGURE_MEDIAN,
    FIGURE_P95,
    FIGURE_WORK, /* of the steps, if it is known how much one does */
    FIGURES,
};

struct figure_kind {
    const char *column; /* "total_s" */
    const char *title;  /* "time" */
    double resolution;  /* a difference up to this means nothing */
    /* A level is the peak of readings, or the mean of means. */
    enum { OF_REPEATS, OF_TIME, OF_QUANTILE, OF_RATE, OF_LEVEL, OF_INTEGRAL } measure;
    enum metric metric; /* for the last two */
    bool is_for_each;   /* it is of one repeat */
};

/* The first five end in a row of zeros. */
extern const struct unit units[];
extern const struct column_title column_titles[];
extern const struct subject subjects[];
extern const struct column_group column_groups[];
extern const struct panel_kind panel_kinds[];
extern const struct metric_kind metric_kinds[METRICS];
extern const struct figure_kind figure_kinds[FIGURES];
