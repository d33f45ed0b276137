/* How the number at one place of a kind of line goes, from one such line to the next. */
#pragma once

#include "marks/line_numbers.h"

/* All zeros has had no number. Times are microseconds. */
struct trend {
    long count;
    long rises, repeats, restarts, falls; /* a restart is a fall to near the beginning */
    long held;                            /* rises that came in one read after a pause */
    double first, last;
    double left_at; /* where it was before it last started anew */
    int64_t total;  /* that it has been given with, as in "3/10"; else -1 */
    bool has_fraction, has_other;
    bool always_has_total, reaches_total;
    int64_t time, pause; /* of the last change, and before the read in which that came */
    int64_t span;        /* of all rises together */
};

/* Returns whether the number is the first, or not that of the line before. */
bool trend_add(struct trend *trend, struct line_number number, int64_t total, int64_t time);

/* Whether it goes up as a count or a clock does, and not by chance. */
bool trend_advances(const struct trend *trend);

static inline bool trend_varies(const struct trend *trend)
{
    return trend->rises + trend->restarts + trend->falls > 0;
}
