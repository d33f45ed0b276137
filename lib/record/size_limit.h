/* Keeps a node's logs within a size, by sampling less often as they near it.
 *
 * The interval doubles when half of the room is used, and again whenever a third of the rest is. So
 * each interval lasts longer than the one before, and the room never runs out. What cannot be
 * slowed has a share of the room, and is cut there. */
#pragma once

#include "record/plan.h"

/* The parts of the room for the logs of all ranks together. */
#define SIMLOG_SHARE (1.0 / 8)
#define STAMPED_SHARE (1.0 / 4)
#define STDERR_SHARE (1.0 / 8)
#define BESIDE_SHARE (1.0 / 8) /* of each collector beside the job */

/* The logs of all nodes get this part of the space that was free. With plots, report and the blocks
 * that files fill in part, that stays under a tenth. */
#define FREE_SHARE (1.0 / 16)

struct size_limit {
    const struct plan *plan;
    struct run_folder *node;
    double ceiling;        /* the node's part of the free space, at which sampling all but stops */
    int64_t interval;      /* nanoseconds */
    int64_t since;         /* steady time from which it has been that */
    int64_t measured, due; /* likewise, of the last and the next look at the logs */
    double size;           /* that they had */
};

/* The bytes that the node's logs may take. */
double size_limit_room(const struct size_limit *limit);

/* Takes over the interval to which any rank has brought the node. */
void size_limit_load_interval(struct size_limit *limit);

/* Looks at the logs if that is due. True if it has lengthened the interval, which it has then said
 * and noted in RUNINFO. */
bool size_limit_slow_down(struct size_limit *limit);

/* The bytes of the files whose names start with `prefix`, in a folder and in those of its ranks.
 * The folder is `name` within `parent`, as for openat. */
double size_limit_measure(int parent, const char *name, const char *prefix);
