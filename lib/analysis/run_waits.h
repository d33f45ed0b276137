/* Who waited for whom in a run. */
#pragma once

#include "analysis/run.h"

/* Reads the series of a tree's waits into the run's standstills and holdups. */
void run_waits_read(struct run *run, struct series_reader *reader);
