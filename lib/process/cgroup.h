/* The control groups of a process, of version 1 or 2, and the limits that they set. */
#pragma once

#include <limits.h>

#include "process/row.h"

/* All zeros is one that has not been found. */
struct cgroup {
    const struct cgroup_files *files; /* NULL where memory has no limit */
    char limit_folder[PATH_MAX];      /* the folder with the lowest limit */
    char oom_folder[PATH_MAX];        /* the one that counts the process's OOM kills */
    double limit, quota;              /* bytes and cores, or 0 */
    double room;                      /* the least free bytes of any level, at cgroup_find */
    double last_kills, kills;
};

/* Looks for the limits on all levels. One of `total_memory` bytes or more counts as none. If the
 * process is gone, nothing changes. */
void cgroup_find(struct cgroup *cgroup, pid_t pid, double total_memory);

/* Sets the four VALUE_CGROUP values. OOM kills count from when the cgroup was first found. */
void cgroup_read(struct cgroup *cgroup, double values[VALUE_COUNT]);
