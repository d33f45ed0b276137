/* Compresses the logs of a finished run. */
#pragma once

#include "collect/board.h"
#include "collect/run_folder.h"

/* Replaces each KIND_NAME.dat of a folder by a gzip file, or adds it to one that is there. RUNINFO,
 * CMD_ARGS and the times stay, as do the kinds in `spared`, a "|"-separated list. So does a log
 * that cannot be packed, which is reported. */
void packing_pack(struct run_folder *run, const char *spared, struct board *board);
