/* Keeps a node's logs within a size, by sampling less often as they near it.
 *
 * The interval doubles when half of the room is used, and again whenever a third of the rest is. So
 * each interval lasts longer than the one before, and the room never runs out. What cannot be
 * slowed has a share of the room, and ends there. */
#pragma once

#include "collect/plan.h"

/* The parts of the room for all stamped output, and for all logs of one collector beside the job.
 */
#define STAMPED_SHARE (1.0 / 4)
#define BESIDE_SHARE (1.0 / 8)

struct pace {
    const struct plan *plan;
    struct run_folder *node;
    long interval;         /* seconds */
    int64_t since;         /* steady time from which it has been that */
    int64_t measured, due; /* likewise, of the last and the next look at the logs */
    double size;           /* that they had */
};

/* Takes over the interval to which any rank has brought the node. */
void pace_catch_up(struct pace *pace);

/* Looks at the logs if that is due. True if it has lengthened the interval, which it has then said
 * and noted in RUNINFO. */
bool pace_slow_down(struct pace *pace);

/* The bytes of the files in a folder and its ranks' whose names start with `prefix`. SIMLOG is the
 * job's own data, and never counts. */
double pace_measure(const char *folder, const char *prefix);
