/* Compresses the logs of a finished run. */
#pragma once

#include "record/run_folder.h"
#include "record/shared_state.h"

/* Replaces each KIND_NAME.dat of a folder by a gzip file, or adds it to one that is there. RUNINFO,
 * CMD_ARGS and the times stay, as do the kinds in `excluded`, a "|"-separated list. So does a log
 * that cannot be packed, which is reported. */
void compress_logs(struct run_folder *run, const char *excluded, struct shared_state *shared);
