/* Keeps the sampler of a tree to its share of a core. Work that is only needed at times, such as
 * measuring shared pages, has budgets of its own. Samples get most of what that leaves, and the
 * polls between them the rest. */
#pragma once

#include <stdint.h>

/* All zeros before the first sample. Costs are nanoseconds of CPU time, and means of recent ones.
 */
struct pace {
    double sample_cost, poll_cost;
    double occasional;   /* the share of a core that the other work has taken lately */
    int64_t last;        /* steady time of the last sample */
    int64_t used, spent; /* CPU time by then: in all, and on the other work */
    int polls;           /* since then; the caller counts them */
};

/* After a sample that had this cost. `spent` is the CPU time of the other work so far. */
void pace_note_sample(struct pace *pace, int64_t cost, int64_t spent);

/* The least time between samples, and between polls. */
int64_t pace_interval(const struct pace *pace);
int64_t pace_poll_period(const struct pace *pace);
