/* Where the time went: in the whole run, in each phase and in each rank. */
#pragma once

#include "analysis/phases.h"

struct breakdown_row {
    const char *source, *name; /* as those of a phase; or "rank", and its number */
    struct times times;
};

/* It points into the run and its phases, and is empty for a run with no log of it. */
struct breakdown_rows {
    struct breakdown_row *all;
    size_t count;
};

struct breakdown_rows breakdown_list(const struct run *run, const struct phases *phases);

/* Fills an empty table. */
void breakdown_tabulate(const struct breakdown_rows *rows, struct table *table);

/* Returns "91% in MPI, 8% computing", as a new string. */
char *breakdown_describe(const struct times *times);

/* Returns what could not be told apart and why, as a new string; or NULL. */
char *breakdown_describe_unknown(const struct run *run, const struct times *times);
