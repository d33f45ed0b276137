/* The ticks of an axis: round values, and their labels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

constexpr int MOST_TICKS = 64;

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

/* The same for a logarithmic axis, of values above 0. */
void ticks_for_logarithms(struct ticks *ticks, double *low, double *high, int wanted);

/* Either of those for a range that stays as it is. */
void ticks_within(struct ticks *ticks, double low, double high, bool is_logarithmic, int wanted);

/* The times of an axis, in microseconds of Unix time, and whether it shows the clock. */
struct time_axis {
    int64_t from, to, origin;
    bool clock;
};

/* At most `wanted` ticks, for local clock time or for the time since the origin. */
void ticks_for_times(struct ticks *ticks, const struct time_axis *axis, int wanted);

/* Returns, as a new string, a time to a thousandth of the axis or better: "2.35 min". It is elapsed
 * time, or the clock's. */
char *ticks_name_time(const struct time_axis *axis, int64_t time, bool clock);

/* Whether a time is a calendar date, as opposed to one that counts from zero. */
bool ticks_is_dated(int64_t time);
