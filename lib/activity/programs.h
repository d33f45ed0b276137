/* Adds up what the processes of a job use, by program. Samples tell all of a process as far as they
 * see it. The tracer adds its last moments, and the processes that no sample sees. */
#pragma once

#include "activity/tracer.h"
#include "base/names.h"
#include "process/tree.h"

constexpr int IO_COUNTERS = VALUE_WCHAR - VALUE_READ + 1;

/* What a program has used since programs_start_interval, in seconds and bytes. */
struct program {
    double cpu, sampled_cpu;
    double io[IO_COUNTERS]; /* from VALUE_READ on */
    double peak, memory;    /* of its processes together: the most, and at the last reading */
    double last_moments;    /* the CPU time in those of its processes that have just ended */
    unsigned living, ended;
};

constexpr int LIFE_BUCKETS = 256;

/* All zeros is empty. */
struct programs {
    struct names names;
    struct program *all; /* by the number of their name */
    struct tracer tracer;
    struct life *lives[LIFE_BUCKETS]; /* by pid */
    int64_t updated_at;
    double io[IO_COUNTERS]; /* of the tree, that has been accounted for or given up */
    double cpu, tree_cpu;   /* that have been accounted for, and used */

    /* The largest of the processes that have ended since the update before the last. */
    struct departure {
        pid_t pid;
        size_t program;
        double memory;
    } largest_ended[2];
};

/* Call after each tree_sample and footprint_update, which began at the steady time `since`. */
void programs_update(struct programs *programs, struct tree *tree, int64_t since);

/* Takes what the tracer has. */
void programs_drain(struct programs *programs);

void programs_start_interval(struct programs *programs);

/* The name of a process that was in the tree at the last update. */
const char *programs_name_of(struct programs *programs, pid_t pid);
