/* One time axis for all of a run's series, so that they can be held against each other: bins of
 * even length, cut again where phases begin and end. A track is one quantity on it. */
#pragma once

#include "series/marks.h"

/* Microseconds of Unix time. */
struct period {
    int64_t start, end;
};

struct grid {
    int64_t *edges; /* one more than there are bins */
    size_t count;
};

struct bin {
    float integral; /* the value times seconds */
    float covered;  /* the seconds for which it is known */
    float peak;
};

/* All zeros is a track of which nothing is known. */
struct track {
    struct bin *bins;
    size_t cursor;
};

/* What is known of a track over some time. All zeros is nothing. */
struct extent {
    double integral, covered, peak;
};

void grid_open(struct grid *grid, struct period run, const struct marks *marks);

/* The bin in which a time lies, or the nearest. */
size_t grid_find(const struct grid *grid, int64_t time);

/* Notes that a quantity had a value, which is not negative, during a period. NaN is ignored. */
void track_add(struct track *track, const struct grid *grid, struct period period, double value);

/* Likewise, with another value for its peak. */
void track_add_with_peak(struct track *track, const struct grid *grid, struct period period,
                         double value, double peak);

/* Adds `factor` times another track, bin by bin. */
void track_add_track(struct track *track, const struct grid *grid, const struct track *other,
                     double factor);

/* Likewise for a track on another grid. */
void track_add_foreign(struct track *track, const struct grid *grid, const struct track *other,
                       const struct grid *others_grid, double factor);

/* Adds what is known of a period to an extent. */
void track_extend(const struct track *track, const struct grid *grid, struct period period,
                  struct extent *extent);

struct extent track_extent(const struct track *track, const struct grid *grid,
                           struct period period);

/* The value that the track stays under for `share` of the time; NaN if nothing is known. */
double track_quantile(const struct track *track, const struct grid *grid, double share);

/* NaN, here and below, where nothing is known. */
static inline double track_mean(const struct track *track, size_t bin)
{
    return track->bins ? (double)track->bins[bin].integral / track->bins[bin].covered : NAN;
}

static inline double track_peak(const struct track *track, size_t bin)
{
    return track->bins && track->bins[bin].covered > 0 ? track->bins[bin].peak : NAN;
}

static inline double extent_mean(struct extent extent)
{
    return extent.integral / extent.covered;
}

static inline double extent_peak(struct extent extent)
{
    return extent.covered > 0 ? extent.peak : NAN;
}

static inline double extent_integral(struct extent extent)
{
    return extent.covered > 0 ? extent.integral : NAN;
}

static inline struct period grid_bin(const struct grid *grid, size_t bin)
{
    return (struct period){grid->edges[bin], grid->edges[bin + 1]};
}

static inline double period_seconds(struct period period)
{
    return (double)(period.end - period.start) / MICROS;
}

/* The part between two shares, from 0 to 1, of a period. */
static inline struct period period_part(struct period period, double from, double to)
{
    double length = (double)(period.end - period.start);

    return (struct period){period.start + (int64_t)(from * length),
                           period.start + (int64_t)(to * length)};
}

/* What two periods share, which ends before it starts if that is nothing. */
static inline struct period period_within(struct period a, struct period b)
{
    return (struct period){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}
