/* Weighting by time, for all that takes a mean or an integral: the period that a sample stands for,
 * how that is shared out over stretches of time, and the sums that it goes into. */
#pragma once

#include <math.h>

#include "base/period.h"

/* The times of the samples of one entity. All zeros before the first. */
struct cadence {
    int64_t last, usual;
    bool started;
};

/* A hole is longer than both this many usual intervals and this many microseconds. */
constexpr int HOLE_INTERVALS = 10;
constexpr int SHORTEST_HOLE = 5 * MICROS;
constexpr int LEAST_USUAL = SHORTEST_HOLE / HOLE_INTERVALS;

/* The period that a sample stands for. Tools report on the interval that has just passed, so that
 * is the time since the sample before it; after a hole, one usual interval. */
static inline struct period cadence_step(struct cadence *cadence, int64_t time)
{
    int64_t step = cadence->started ? time - cadence->last : 0, usual = cadence->usual;

    cadence->last = time;
    cadence->started = true;
    if (step <= 0)
        return (struct period){time, time};
    if (step <= SHORTEST_HOLE || !usual || step / HOLE_INTERVALS <= usual) {
        cadence->usual = usual ? usual + (step - usual) / 8 : step;
        return (struct period){time - step, time};
    }
    /* If the steps stay this long, they soon are the usual ones. */
    cadence->usual = usual * 4 < LEAST_USUAL ? LEAST_USUAL : usual * 4;
    return (struct period){time - usual, time};
}

/* What is known of a quantity over some time. All zeros is nothing: its figures are NaN. */
struct extent {
    double integral; /* the value times seconds */
    double covered;  /* the seconds for which it is known */
    double peak;
};

static inline void extent_add(struct extent *extent, double value, double seconds)
{
    extent->integral += value * seconds;
    extent->covered += seconds;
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

/* Stretches of time that follow each other, called bins. */
struct grid {
    int64_t *edges; /* one more than there are bins */
    size_t count;
    bool *parts; /* for each edge, whether a phase or a block begins or ends there; or NULL */
};

static inline struct period grid_bin(const struct grid *grid, size_t bin)
{
    return (struct period){grid->edges[bin], grid->edges[bin + 1]};
}

/* The bin in which a time lies, or the nearest. */
static inline size_t grid_find(const struct grid *grid, int64_t time)
{
    size_t low = 0, high = grid->count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;

        *(grid->edges[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

/* The parts of a period that lie in each bin of a grid:
 *
 *     for (struct slice slice = slice_start(grid, period, 0); slice_next(&slice);)
 */
struct slice {
    const struct grid *grid;
    struct period period;
    size_t next, bin;
    double seconds;
};

/* `likely` is the bin to try first. */
static inline struct slice slice_start(const struct grid *grid, struct period period, size_t likely)
{
    bool is_there = period.start >= grid->edges[likely] && period.start <= grid->edges[likely + 1];

    return (struct slice){grid, period, .next = is_there ? likely : grid_find(grid, period.start)};
}

static inline bool slice_next(struct slice *slice)
{
    while (slice->next < slice->grid->count &&
           slice->grid->edges[slice->next] < slice->period.end) {
        slice->bin = slice->next++;
        slice->seconds =
            period_seconds(period_within(slice->period, grid_bin(slice->grid, slice->bin)));
        if (slice->seconds > 0)
            return true;
    }
    return false;
}
