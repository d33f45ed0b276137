/* A job's memory: what it needs and the kernel cannot drop. That is its anonymous pages, also in
 * swap, its page tables, its shared memory and its files in a tmpfs, each page counted once. It is
 * not the page cache, nor mapped files. */
#pragma once

#include "process/machine.h"
#include "process/neighbours.h"
#include "process/sharing.h"
#include "process/tmpfs.h"

/* All zeros but for `sharing.has_siblings` before the first sample. Sizes are bytes. */
struct footprint {
    double now, peak;
    double recent_peak;  /* since footprint_take, or NaN */
    double transient;    /* since then too: what faults brought in, and did not stay */
    double doubt;        /* by how much `peak` may be off */
    double tmpfs_before; /* what the job's own cgroup had in a tmpfs at the start */

    struct sharing sharing;
    struct tmpfs tmpfs;
    struct neighbours neighbours;
    struct cgroup_charge charge;    /* at the sample before; NaN unless the cgroup was the job's */
    double faults, huge_faults, io; /* counters, at the sample before */
    double last_faulted,
        most_faulted; /* bytes that faults brought in: in the last interval, and in any two */
    double oom_kills; /* on the whole machine since it was started, or NaN */
    int vmstat;
    double shmem_before;
    double others;      /* the anonymous memory of neighbours, when the job's was last sure */
    double unexplained; /* by how much that would have to have changed since */
    double guessed, highest_possible;
    /* The peak, if all that rose in a tmpfs was the job's, or brief peaks came together. */
    double upper_bound;
    bool started;

    /* The children that no sample saw, and that can have added most to the job's other memory. */
    struct {
        double size, beside;
        double growing; /* the memory of those that were new or grew in the last sample */
    } unseen;

    /* The process with the highest peak RSS so far, at its last sample. */
    struct {
        double peak, total; /* its own, and the job's memory at that peak */
        unsigned age;       /* samples since that peak last rose */
        bool maps_files;
    } largest;
};

/* Call after each tree_sample and machine_read. */
void footprint_update(struct footprint *footprint, struct tree *tree,
                      const struct machine *machine);

/* Sets VALUE_MEMORY to the most since the last call, VALUE_MEMORY_PEAK and VALUE_TRANSIENT. */
void footprint_take(struct footprint *footprint, double values[VALUE_COUNT]);
