/* When a run was, whichever version recorded it. Times are facts in Unix seconds. */
#pragma once

#include "runs/run_files.h"
#include "series/facts.h"

/* Works out `zone`, `start` and `end` where the facts lack them, and makes that zone the process's
 * own. */
void run_clock_settle(struct facts *facts, const struct run_files *files);

/* Sets `heard`, the time of the last sample, and `last_interval_s`. */
void run_clock_find_last(struct facts *facts, const struct run_files *files);
