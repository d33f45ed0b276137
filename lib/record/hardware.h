/* The machine that a run is on, and the part of it that the job is given. */
#pragma once

#include <sys/types.h>

#include "record/run_folder.h"

/* Adds online_cpus, cpu_model, kernel and memory_mib to RUNINFO, as far as they are known. */
void hardware_describe_machine(struct run_folder *folder);

/* Adds the cpus and visible_gpus of a process, or for 0 of this one, with the given environment. */
void hardware_describe_allocation(struct run_folder *folder, pid_t pid, char *const *environment);

/* Lets this process run on every CPU that its cgroup allows. */
void hardware_clear_affinity(void);
