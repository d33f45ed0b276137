/* The machine that a run is on, and the part of it that the job is given. */
#pragma once

#include "collect/run_folder.h"

/* Adds cpus, cpu_model, kernel, memory_mib and visible_gpus to RUNINFO, as far as they are known.
 * `environment` is the job's. */
void hardware_describe(struct run_folder *folder, char *const *environment);
