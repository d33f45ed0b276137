/* A stretch of time. */
#pragma once

#include "base/stamp.h"

/* A log with no date counts from 1970, and stays below this time. */
#define EARLIEST_DATE ((int64_t)365 * DAY * MICROS)

/* Microseconds of Unix time. */
struct period {
    int64_t start, end;
};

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

/* The shortest period that holds two. */
static inline struct period period_around(struct period a, struct period b)
{
    return (struct period){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

/* What two periods share, which ends before it starts if that is nothing. */
static inline struct period period_within(struct period a, struct period b)
{
    return (struct period){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}
