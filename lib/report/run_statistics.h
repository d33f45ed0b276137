/* A report's table of statistics: that of tstat(1), gathered while the run is read. */
#pragma once

#include "analysis/job.h"

/* Adds a listener to a job that is open, and not yet read. */
struct run_statistics *run_statistics_begin(struct job *job);

/* Saves the table in a folder, and frees the statistics. Either may be NULL. False, and reported,
 * if that fails. */
bool run_statistics_finish(struct run_statistics *statistics, const char *folder);
