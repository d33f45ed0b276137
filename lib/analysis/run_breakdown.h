/* Where the time of a run went, by the states of its working threads. */
#pragma once

#include "analysis/run.h"

/* Reads the series of a tree's breakdown into the tracks and the ranks. */
void run_breakdown_read(struct run *run, struct series_reader *reader);

/* Adds the seconds of a period. Those of all ranks add up. */
void run_add_times(const struct run *run, struct period period, struct times *times);

/* The share of a bin that is spent in a state; NaN if that is not known. */
double run_state_share(const struct run *run, enum state state, size_t bin);
