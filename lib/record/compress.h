/* Compresses the logs of a finished run. */
#pragma once

#include "record/run_folder.h"
#include "record/shared_state.h"

/* Replaces each KIND_NAME.dat of a folder by a gzip file, or appends to one that exists. RUNINFO,
 * CMD_ARGS and the times stay plain, as do the kinds in `excluded`, a "|"-separated list. So does a
 * log that cannot be compressed, which is reported. */
void compress_logs(struct run_folder *run, const char *excluded, struct shared_state *shared);
