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
#define BESIDE_SHARE (1.0 / 8) /* of each collector that cannot be slowed */

/* The logs of all nodes get this part of the free space. With the plots, the report and partly
 * filled blocks, a run stays under a tenth of it. */
#define FREE_SHARE (1.0 / 16)

struct size_limit {
    const struct plan *plan;
    struct run_folder *node;
    double ceiling;        /* the node's part of the free space, at which sampling all but stops */
    int64_t interval;      /* nanoseconds */
    int64_t since;         /* steady time of its last change */
    int64_t measured, due; /* steady times of the last and the next measurement */
    double size;           /* of the logs, at the last measurement */
};

/* The bytes that the node's logs may take. */
double size_limit_room(const struct size_limit *limit);

/* Adopts the longest interval that any rank has noted in the node's RUNINFO. */
void size_limit_load_interval(struct size_limit *limit);

/* Measures the logs if that is due. True if it has lengthened the interval, which it also reports
 * and notes in RUNINFO. */
bool size_limit_slow_down(struct size_limit *limit);

/* The bytes of the files whose names start with `prefix`, in a folder and in those of its ranks.
 * The folder is `name` within `parent`, as for openat. */
double size_limit_measure(int parent, const char *name, const char *prefix);
