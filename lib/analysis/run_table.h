/* The table of runlist(1): a row for each run, with its parameters and its results. */
#pragma once

#include "analysis/parameters.h"

/* Fills an empty table. One `for_people` has no start, and the command at its end. */
void run_table_fill(struct table *table, const struct trials *trials,
                    const struct parameters *parameters, bool for_people);

/* Returns a name as that of a further column of a table, which has none of it yet, in a new string.
 */
char *run_table_column(const struct table *table, const char *name, const char *suffix);
