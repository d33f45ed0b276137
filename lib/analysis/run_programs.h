/* What each program of a run has used. */
#pragma once

#include "analysis/run.h"
#include "series/table.h"

/* Adds the series of a tree's programs to the run's. */
void run_programs_read(struct run *run, struct series_reader *reader);

#define UNATTRIBUTED "[not attributed]"

/* Fills an empty table, with the most CPU time first. The last row has what the job has used beyond
 * those. It stays empty for a run with no log of programs. */
void run_programs_tabulate(const struct run *run, struct table *table);

/* The same for people. */
void run_programs_describe(const struct run *run, struct table *table);

/* Returns the `most` that used most CPU time, in words and as a new string; or NULL if the job was
 * one process. */
char *run_programs_sum_up(const struct run *run, size_t most);
