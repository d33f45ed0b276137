/* How far a counter in a program's output has come, and how long it may take to its total. */
#pragma once

#include <math.h>

#include "marks/mark_names.h"
#include "marks/step_line.h"

/* All zeros before the first line. Times are Unix microseconds. */
struct progress {
    int64_t first_number, first_time; /* since the counter last started anew */
    int64_t number, time;
    int64_t total; /* or -1 */
    bool lines_begin;
};

static inline void progress_add(struct progress *progress, const struct step_line *line,
                                int64_t time)
{
    if (line->number < 0 || (progress->time && line->number == progress->number))
        return;
    if (!progress->time || line->number < progress->number) {
        progress->first_number = line->number;
        progress->first_time = time;
    }
    progress->number = line->number;
    progress->time = time;
    progress->total = line->of;
}

/* "Epoch 3/3" at the start of a step leaves one to do, unless epochs count from 0. */
static inline double progress_steps_left(const struct progress *progress)
{
    if (progress->total <= 0 || progress->number > progress->total)
        return NAN;
    return (double)(progress->total - progress->number) +
           (progress->lines_begin && progress->first_number > 0);
}

/* At the mean rate so far. NaN if that is not known, or the end is overdue. */
static inline double progress_seconds_left(const struct progress *progress, int64_t now)
{
    double each = (double)(progress->time - progress->first_time) /
                  (double)(progress->number - progress->first_number);
    double left = (progress_steps_left(progress) * each - (double)(now - progress->time)) / 1e6;

    return left > 0 && isfinite(left) ? left : NAN;
}
