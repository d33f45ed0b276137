/* Compresses the logs of a finished run. */
#pragma once

#include "collect/board.h"

/* Replaces each KIND_NAME.dat of a folder by a gzip file, or adds it to one that is there. RUNINFO,
 * CMD_ARGS and the times stay, as do the kinds in `spared`, a "|"-separated list. So does a log
 * that cannot be packed, which is reported. */
void packing_pack(const char *folder, const char *spared, struct board *board);
