/* Puts the series of a process tree, as procmon(1) writes it, on a run's tracks. */
#pragma once

#include "analysis/run.h"

/* Adds a tree to the run. */
void run_tree_read(struct run *run, struct series_reader *reader);
