/* Reports of mpiP, added up for each count of ranks. */
#pragma once

#include "profiles/profile.h"
#include "series/table.h"

/* The sums of the reports with one count of ranks. Times are seconds. */
struct mpip_scale {
    double ranks, reports;
    double run;           /* the run time of the slowest rank */
    struct profile calls; /* over all ranks; its whole is all time in MPI */
};

/* All zeros is empty. */
struct mpip {
    struct mpip_scale *scales;
    size_t count;
};

/* Adds the reports of a file. The input fails if it has none. */
void mpip_read(struct mpip *mpip, struct input *input);

/* Fills an empty table: the means of each count of ranks, with the longest call first. */
void mpip_tabulate(struct mpip *mpip, struct table *table);

void mpip_free(struct mpip *mpip);
