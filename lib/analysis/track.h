/* A run's series are put on one grid, so that they can be held against each other: bins of even
 * length, cut again where phases begin and end. A track is one metric on it. */
#pragma once

#include "analysis/weighting.h"
#include "series/marks.h"

/* All zeros is a track of which nothing is known. */
struct track {
    struct extent *bins;
    float *blurs;   /* for the start of each bin, the seconds to the nearer end of its sample */
    float *known;   /* of a mean over parts: the seconds for which each is known, added up */
    double latest;  /* reading */
    double highest; /* of all samples, also those outside the grid */
    size_t parts;   /* how many GPUs, ranks or hosts it is the sum of; 0 if it is no sum */
    size_t cursor;
};

void grid_open(struct grid *grid, struct period run, const struct marks *marks);

/* Notes that a metric had a value, which is not negative, during a period. NaN is ignored. */
void track_add(struct track *track, const struct grid *grid, struct period period, double value);

/* Likewise, with another value for its peak. */
void track_add_with_peak(struct track *track, const struct grid *grid, struct period period,
                         double value, double peak);

/* Notes a reading at the end of a period. It stands for the period, but not for another phase: up
 * to the end of that, the reading before holds. */
void track_add_reading(struct track *track, const struct grid *grid, struct period period,
                       double value);

/* For how many seconds a sample reaches across a time, on its shorter side; NaN if not known. */
double track_blur(const struct track *track, const struct grid *grid, int64_t time);

/* Adds the tracks of a GPU, a rank or a host to those of the whole, each as its metric sums up. */
void tracks_add_part(struct track whole[METRICS], const struct grid *grid,
                     const struct track part[METRICS], const struct grid *parts_grid);

void tracks_free(struct track *tracks, size_t count);

/* Adds what is known of a period to an extent. */
void track_extend(const struct track *track, const struct grid *grid, struct period period,
                  struct extent *extent);

struct extent track_extent(const struct track *track, const struct grid *grid,
                           struct period period);

/* NaN, here and below, where nothing is known. */
static inline double track_mean(const struct track *track, size_t bin)
{
    return track->bins ? extent_mean(track->bins[bin]) : NAN;
}

static inline double track_peak(const struct track *track, size_t bin)
{
    return track->bins ? extent_peak(track->bins[bin]) : NAN;
}

static inline double track_highest(const struct track *track)
{
    return track->bins ? track->highest : NAN;
}
