/* Follows a process and its descendants, and adds up what they use. */
#pragma once

#include "process/reaper.h"
#include "process/threads.h"

struct member {
    struct process process;
    struct threads threads;
    struct row row; /* the process's, with all threads' switches, its rates and a key of its own */
    struct member *next;
};

struct tree {
    struct member *members; /* each after its ancestors */
    struct row total;       /* its counters never fall, and hold nothing twice */
    size_t living;          /* how many members have not ended */

    struct member **end;
    const struct reaper *reaper;
    struct threads reapers_threads;
    bool pss;
    bool scans;                 /* the kernel does not list children, so all of /proc is searched */
    uint8_t *present, *used;    /* sets of pids: the members', and all that members have had */
    unsigned reuses;            /* of pids */
    double reaped[VALUE_COUNT]; /* by the reaper */
    double departed[VALUE_COUNT]; /* the counters of all that are gone */
    double lost[VALUE_COUNT];     /* the part of that which nobody here has waited for */
};

/* Starts an empty tree, which takes in the children that `reaper` owns unless that is NULL. False
 * if there is no memory. */
bool tree_open(struct tree *tree, const struct reaper *reaper, bool pss);
void tree_close(struct tree *tree);

/* Makes a process a member, unless it is one, or is the caller. Its descendants follow. */
void tree_add(struct tree *tree, pid_t pid);

/* Brings the members and the total up to date. */
void tree_sample(struct tree *tree);
