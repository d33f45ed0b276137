/* Finds the time of a peak of memory that no sample has. The kernel tells the size of such a peak,
 * and the page faults show when there can have been one. */
#pragma once

#include "analysis/track.h"

/* All zeros before the first sample. */
struct brief_peak {
    struct track transient;
    struct period likeliest; /* the sample with the most transient memory */
    double most, next_most;
};

/* Notes the MiB that came and went during a sample, or NaN. */
void brief_peak_add(struct brief_peak *peak, const struct grid *grid, struct period period,
                    double transient_mib);

/* Adds a peak of `mib`, or NaN, to a tree's METRIC_JOB_MIB if its time can be told, and makes its
 * METRIC_JOB_POSSIBLE_MIB. */
void brief_peak_place(const struct brief_peak *peak, const struct grid *grid, double mib,
                      struct track tracks[METRICS]);
