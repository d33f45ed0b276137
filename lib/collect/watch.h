/* Writes the series of a process tree, sample after sample. */
#pragma once

#include "process/tree.h"

struct watch {
    int output; /* a descriptor */
    int64_t interval;
    bool pss;
};

/* False, and reported, if /proc is of no use. */
bool watch_is_possible(void);

/* Watches a process until it and its descendants have ended. False, and reported, if there is no
 * such process or the series cannot be written. */
bool watch_process(const struct watch *watch, pid_t pid);

/* Watches the job of a reaper, which was started at the steady time `started`. The last sample is
 * taken when the descriptor `end` can be read. Returns an errno value, or 0. */
int watch_job(const struct watch *watch, const struct reaper *reaper, int64_t started, int end);
