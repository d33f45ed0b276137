/* Round places for the marks on an axis, and their labels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_TICKS = 64 };

struct ticks {
    size_t count;
    struct tick {
        double place; /* from 0 at the low end of the axis to 1 at the high end */
        char label[40];
    } ticks[MOST_TICKS];
    char title[96]; /* of a time axis */
};

/* About `wanted` ticks for values. The range is widened to end on ticks. */
void ticks_for_values(struct ticks *ticks, double *low, double *high, int wanted);

/* At most `wanted` ticks for the time since `origin`. Times are microseconds of Unix time. */
void ticks_for_elapsed(struct ticks *ticks, int64_t from, int64_t to, int64_t origin, int wanted);

/* At most `wanted` ticks for the clock and calendar of the process's zone. */
void ticks_for_clock(struct ticks *ticks, int64_t from, int64_t to, int wanted);
