/* A folder of runs as one operand. */
#pragma once

#include "base/names.h"

/* Lists the runs that an operand stands for: those of a folder of runs, or their folders of series
 * with the last run's own at the end; else the operand alone. */
struct names runs_of_operand(char *path);

/* Whether it is a run, or a folder of runs. */
bool holds_runs(char *path);

/* Whether it is a folder of runs, or holds the series of one. */
bool is_folder_of_runs(char *path);

/* In a folder of series, those of the earlier runs. */
#define REPEATS_FOLDER "runs"

/* The number among those of the run that stands for them all: the last that has finished well, if
 * any has. */
size_t runs_choose_typical(const struct names *paths);
