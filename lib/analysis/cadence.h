/* The time that a sample stands for. Tools report on the interval that has just passed, so that is
 * the time since the sample before it, unless a hole lies between the two. */
#pragma once

#include "base/stamp.h"

/* A hole is longer than both this many usual intervals and this many microseconds. */
enum { HOLE_INTERVALS = 10, SHORTEST_HOLE = 5 * MICROS };

/* Returns how much of `step`, the time since the last sample, this one stands for. `usual` is 0
 * before the first step. */
static inline int64_t cadence_cover(int64_t *usual, int64_t step)
{
    int64_t before = *usual;

    if (step <= SHORTEST_HOLE || !before || step / HOLE_INTERVALS <= before) {
        *usual = before ? before + (step - before) / 8 : step;
        return step;
    }
    /* If the steps stay this long, they soon are the usual ones. */
    *usual =
        before * 4 < SHORTEST_HOLE / HOLE_INTERVALS ? SHORTEST_HOLE / HOLE_INTERVALS : before * 4;
    return before;
}
