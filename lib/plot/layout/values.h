/* The range of a value axis, and its ticks. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/panel.h"
#include "plot/layout/ticks.h"

/* Gives a frame its range and about `wanted` ticks. An end that the user has not given is taken
 * from `axis` too, and moved out to a tick. */
void values_choose(struct frame *frame, struct ticks *ticks, struct value_axis axis, int wanted);

/* The least value above 0 that a bucket is known to have, or infinity. */
static inline double values_least_positive(const struct bucket *bucket)
{
    return bucket->min > 0           ? bucket->min
           : bucket_mean(bucket) > 0 ? bucket_mean(bucket)
           : bucket->max > 0         ? bucket->max
                                     : INFINITY;
}

/* The user's axis, with the ends that it lacks taken from the data. */
struct value_axis values_complete(struct value_axis axis, double low, double high);

/* Completes a panel's axis, for values within those of `all`. The unit may be NULL. */
void values_fit_panel(struct panel *panel, const struct unit *unit, struct bucket all);
