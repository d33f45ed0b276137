/* The control groups of a process, of version 1 or 2, and the limits that they set. */
#pragma once

#include <limits.h>

#include "process/row.h"

/* All zeros is one that has not been found. */
struct cgroup {
    const struct cgroup_files *files; /* NULL where memory has no limit */
    char limit_folder[PATH_MAX];      /* the folder with the lowest limit */
    char oom_folder[PATH_MAX];        /* the one that counts the process's OOM kills */
    char own_folder[PATH_MAX];        /* the process's own, or empty */
    char quota_folder[PATH_MAX];      /* the one with the lowest quota */
    int version;
    double limit, quota; /* bytes and cores, or 0 */
    double room;         /* the least free bytes of any level, at cgroup_find */
    double last_kills, kills;
};

/* Looks for the limits on all levels. One of `total_memory` bytes or more counts as none. If the
 * process is gone, nothing changes. */
void cgroup_find(struct cgroup *cgroup, pid_t pid, double total_memory);

/* Sets the four VALUE_CGROUP values. OOM kills count from when the cgroup was first found. */
void cgroup_read(struct cgroup *cgroup, double values[VALUE_COUNT]);

/* Bytes that are charged to a cgroup. */
struct cgroup_charge {
    double anonymous; /* with swap */
    double shmem;     /* also files in a tmpfs that nobody has mapped */
    double all, peak; /* with the page cache; version 2 has a peak from Linux 5.19 on */
};

/* Reads the process's own cgroup. What it does not account is NaN, as are the last two unless
 * `in_full`. */
struct cgroup_charge cgroup_read_charge(const struct cgroup *cgroup, bool in_full);

/* How many periods of the CPU quota there have been, and in how many it ran out; NaN with none. */
struct cgroup_throttling {
    double periods, throttled;
};

struct cgroup_throttling cgroup_read_throttling(const struct cgroup *cgroup);
