/* What the logs beside a tree tell of a run: of its ranks, its programs and their waits. */
#pragma once

#include "base/names.h"
#include "base/period.h"
#include "series/states.h"

/* Seconds in each state. Their sum is the time that is known. */
struct times {
    double in[STATES];
};

/* A rank that was recorded by itself, or seen as a process of a launcher that was. */
struct rank {
    char *name; /* "3" */
    struct times times;
    bool has_mpi; /* as a shared library, without which its time in MPI cannot be told */

    /* The last stretch in which it neither computed, nor read or wrote. */
    struct period idle;
    struct times idle_times;
};

/* Sizes are in MiB, and NaN if no sample saw any of its processes. */
struct program_use {
    double count, cpu_seconds, sampled_seconds;
    double peak_mib;
    double io_mib[4]; /* read, written, rchar and wchar */
};

/* A process in the log of waits. Shares are of the time since its row before. */
struct waiter {
    long pid, parent, peer; /* the last is 0 if it is not known */
    double busy, waiting, writing;
    double still_seconds;
    double input, output; /* the inodes of pipes, or NaN */
    enum wait wait;
    char *name;
};

/* The processes of one tree, at a time when none had done anything for a while. */
struct standstill {
    char *rank; /* or NULL */
    struct period period;
    struct waiter *waiters;
    size_t count;
};

/* The time in which one program kept another waiting. */
struct holdup {
    enum holdup_kind { HOLDUP_STAGE, HOLDUP_WORKERS } kind;
    char *slow, *kept;
    struct period period; /* around it all */
    double seconds;
    double waited, kept_cpu, slow_cpu, slow_count; /* each times seconds */
    bool is_upstream;                              /* the one that was kept waiting */
};

/* All zeros is empty. */
struct activity {
    struct rank *ranks;
    size_t rank_count;
    struct names program_names; /* not escaped */
    struct program_use *programs;
    struct standstill *standstills; /* of each tree, the longest and the last */
    size_t standstill_count;
    struct holdup *holdups;
    size_t holdup_count;
};

double times_total(const struct times *times);

/* Whether so little of it is STATE_UNSAMPLED that the shares of spinning are known. */
bool times_are_sampled(const struct times *times);

/* The states that come first in `order` have the most time. */
void times_rank_states(const struct times *times, enum state order[STATES]);

/* The share of a rank's time that is in MPI; NaN if that is not known. */
double rank_mpi_share(const struct rank *rank);

/* NULL if there is none of that name. */
const struct rank *activity_find_rank(const struct activity *activity, const char *name);

/* Adds to the program of that name. Peaks are taken to have come at different times. */
void activity_add_program(struct activity *activity, const char *name,
                          const struct program_use *use);

/* Moves all that is known of a host to its job. */
void activity_absorb(struct activity *whole, struct activity *part);

void standstill_free(struct standstill *standstill);
void activity_free(struct activity *activity);
