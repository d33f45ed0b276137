#include "record/pace.h"

#include <math.h>

#include "base/clock.h"

/* Shares of a core. The machine's collectors take 0.05% more. */
static const double whole_share = 0.0023;
static const double least_for_samples = 0.001, most_for_samples = 0.0016;
static const double least_for_polls = 0.0002, most_for_polls = 0.001;

#define MEMORY (20.0 * NANOS)

/* Most of a poll's cost is that of waking up, so it gets all that is not known to be other work. */
void pace_note_sample(struct pace *pace, int64_t cost, int64_t spent)
{
    int64_t now = clock_steady(), used = clock_used();
    double time = (double)(now - pace->last), other = (double)(spent - pace->spent);

    pace->sample_cost += ((double)cost - pace->sample_cost) / 8;
    pace->occasional += (other - pace->occasional * time) / fmax(time, MEMORY);
    if (pace->polls)
        pace->poll_cost +=
            (((double)(used - pace->used - cost) - other) / pace->polls - pace->poll_cost) / 4;
    else
        pace->poll_cost *= 0.9; /* so that one is tried again */
    pace->last = now;
    pace->used = used;
    pace->spent = spent;
    pace->polls = 0;
}

int64_t pace_interval(const struct pace *pace)
{
    double share = whole_share - least_for_polls - pace->occasional;

    return (int64_t)(pace->sample_cost / fmin(fmax(share, least_for_samples), most_for_samples));
}

int64_t pace_poll_period(const struct pace *pace)
{
    double samples = pace->sample_cost / fmax((double)pace_interval(pace), NANOS);
    double share = whole_share - samples - pace->occasional;

    return (int64_t)fmax(pace->poll_cost / fmin(fmax(share, least_for_polls), most_for_polls), 0);
}
