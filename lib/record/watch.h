/* Writes the series of a process tree, sample after sample. */
#pragma once

#include "process/tree.h"
#include "record/shared_state.h"

struct watch {
    int output; /* a descriptor */
    int64_t interval;
    bool pss;
    pid_t pid; /* for watch_process */

    /* In a recorder, the series is the log `kind` in shared->folder. The interval is then read from
     * `shared`, and the totals are stored there. */
    struct shared_state *shared;
    const char *kind;
    struct activity_logs *activity;
    bool fine_start; /* the user has chosen no interval */
    bool is_rank;
    long ranks; /* that share the machine, or 0 outside a recorder */
};

/* In a recorder: opens that log as `output`, and those of `activity`. */
void watch_open_log(struct watch *watch);

/* False, and reported, if /proc is missing or is that of another pid namespace. */
bool watch_is_possible(void);

/* Watches a process until it and its descendants have ended, or the descriptor `stop` can be read,
 * which may be -1. False, and reported, if there is no such process or the series cannot be
 * written. */
bool watch_process(const struct watch *watch, int stop);

/* False, and reported, if there is no such process. */
bool watch_can_find(pid_t pid);

/* Watches the job of a reaper, which has just started. The last sample is taken when the descriptor
 * `end` can be read. Returns an errno value, or 0. */
int watch_job(const struct watch *watch, const struct reaper *reaper, int end);
