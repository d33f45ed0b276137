/* A peak of memory can come and go between two samples. So the machine's memory is polled, and
 * while it rises, the tree is read without a row being written: a glance. This says when. */
#pragma once

#include "process/budget.h"
#include "process/footprint.h"

#define GLANCE_PERIOD MILLISECONDS(10)

/* A leap, which may take the job well over its peak so far, has a budget of its own. Small rises,
 * which are often a neighbour's, cannot use that up. Nor can a neighbour's leaps use up that for
 * following the job after a new peak, which is large, as the peak can leap only so often. */
struct glances {
    struct budget of_rises, of_leaps, of_peaks;
    double followed_peak;
    double machine_level;                          /* the least since the tree was last read */
    int64_t read_at, watchful_until, follow_until; /* steady times */
};

void glances_open(struct glances *glances);

/* Call whenever the tree has been read. */
void glances_note_reading(struct glances *glances, const struct machine *machine,
                          const struct footprint *footprint);

/* Call after a glance, with the job's memory before and after it. */
void glances_note_growth(struct glances *glances, double before, double after);

/* The steady time at which to look again at a job that is changing; else INT64_MAX. */
int64_t glances_next(const struct glances *glances, const struct tree *tree);

/* Polls the machine. Returns the budget to charge for a glance now, or NULL if none is due. */
struct budget *glances_poll(struct glances *glances, struct machine *machine,
                            const struct tree *tree, const struct footprint *footprint);

/* The CPU time of all glances. */
static inline int64_t glances_spent(const struct glances *glances)
{
    return glances->of_rises.spent + glances->of_leaps.spent + glances->of_peaks.spent;
}
