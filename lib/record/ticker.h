/* Tells a poller when to sample: on multiples of an interval, where stamps in whole seconds are
 * true and never drift, and at once on SIGALRM. Times are nanoseconds of Unix time. */
#pragma once

#include "base/clock.h"

struct ticker {
    int64_t interval, origin;
};

/* From here on, SIGALRM is caught, and kept for ticker_wait. */
void ticker_open(struct ticker *ticker, int64_t interval, int64_t origin);

/* Waits for the next multiple that is at least `shortest` away. True if SIGALRM came before. */
bool ticker_wait(const struct ticker *ticker, int64_t shortest);

/* A sample stands for the time before its stamp. So one that was asked for within a second, and has
 * no room for the fraction, is stamped with the end of that second. */
static inline int64_t ticker_next_second(int64_t time)
{
    return (time / NANOS + 1) * NANOS;
}
