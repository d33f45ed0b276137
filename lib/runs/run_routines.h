/* The routines of a run's profiles: of all of it, of each phase and of each rank. */
#pragma once

#include "runs/operand.h"
#include "series/marks.h"
#include "series/table.h"

/* Fills two empty tables, or leaves them so. `sum` is that of prof2table(1) for the profiles of
 * perf; `parts` has the first rows for each part, also of Python. False, and reported, if a profile
 * cannot be read. */
bool run_routines_tabulate(const struct operand *run, const struct marks *marks, struct table *sum,
                           struct table *parts);
