/* Adds up libprocmon's files: a row for each block name, and one for the whole run. */
#pragma once

#include "base/names.h"
#include "series/table.h"

/* Sums over calls, or for the run over processes. Changes are in resident MiB; NaN if unknown. */
struct block_total {
    const char *name;
    double calls, seconds, longest;
    double measured_calls, change, largest_change;
};

/* All zeros is empty. */
struct block_table {
    struct names files, names;
    struct block_total *blocks, run;
    size_t count;
    bool damaged; /* some input line was damaged */
};

/* Adds a process, by the path of its series or of its blocks, unless it has been added. False, and
 * reported, if a file is of no use. */
bool block_table_read(struct block_table *totals, const char *path);

/* Fills an empty table, the most time first and the run last, and frees the totals. */
void block_table_finish(struct block_table *totals, struct table *table);
