/* Tells how much of the memory in /dev/shm and other tmpfs is a job's, where it has no cgroup of
 * its own.
 *
 * No process shows a file there unless it has mapped it. But the kernel has the sum for all, and a
 * rise of that is the job's as far as the job wrote as much then, and to no disk. */
#pragma once

#include "process/row.h"

/* All zeros before the first sample. Sizes are bytes. */
struct tmpfs {
    double own;
    double recent, unexplained; /* rises that the job was busy for, but has no writes for */
    int64_t risen_at;
    double sum, written, cpu;
    bool started;
};

/* `sum` is that of the machine, or of a cgroup that the job is in. `written` counts all that the
 * job may have put into a tmpfs so far, and `cpu` its seconds. */
void tmpfs_update(struct tmpfs *tmpfs, double sum, double written, double cpu);
