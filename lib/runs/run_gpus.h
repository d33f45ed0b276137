/* Which of a machine's GPUs are a job's. */
#pragma once

#include "runs/run_files.h"
#include "series/facts.h"

/* Sets the fact `gpus` to their indexes in the run's logs, or "none", if some are not. */
void run_gpus_find(struct facts *facts, const struct run_files *files);
