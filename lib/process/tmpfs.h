/* Tells how much of the memory in /dev/shm and other tmpfs is a job's, where it has no cgroup of
 * its own.
 *
 * The files that it is seen to write are measured. For those that it had open only between two
 * readings, there is the kernel's sum for all: a rise of that is the job's as far as the job wrote
 * as much then, and not plainly to something else. */
#pragma once

#include "process/budget.h"
#include "process/tmpfs_files.h"
#include "process/tree.h"

/* All zeros before the first sample. Sizes are bytes. */
struct tmpfs {
    double own;
    double recent, unexplained; /* rises that the job was busy for, but has no writes for */
    int64_t risen_at, found_at; /* steady times of the last rise, and of the last new file */
    struct tmpfs_files files;
    struct budget searches;
    size_t streams;                   /* members that go on writing to something else */
    double sum, written, faults, cpu; /* at the sample before */
    bool started;
};

/* `sum` is that of the machine, or of a cgroup that the job is in. With `has_siblings`, other ranks
 * fill the same files, so only what this one has written itself counts. */
void tmpfs_update(struct tmpfs *tmpfs, struct tree *tree, double sum, bool has_siblings);
