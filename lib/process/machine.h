/* What a job shares with others: the machine's memory, and its cgroup. Nothing here allocates. */
#pragma once

#include "process/cgroup.h"

/* All zeros is one that has not been read. */
struct machine {
    double total, available;         /* bytes of memory */
    double anonymous, shmem, mapped; /* that all processes have; the first with swap */
    struct cgroup cgroup;
    int64_t next_search; /* for the cgroup, in steady time */
    int meminfo;
};

void machine_read_memory(struct machine *machine);

/* Sets VALUE_AVAILABLE, and the values of the cgroup that `pid` is in. A `pid` of 0 keeps the
 * cgroup of the last call. */
void machine_read(struct machine *machine, pid_t pid, double values[VALUE_COUNT]);

/* The bytes that this process can still get: the least that the machine, its cgroups and its limits
 * on address space and data leave. */
double machine_room(void);
