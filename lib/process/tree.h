/* Follows a process and its descendants, and adds up what they use. */
#pragma once

#include "process/reaper.h"
#include "process/threads.h"

struct member {
    struct process process;
    struct threads threads;
    struct row row; /* the process's row, plus the switches of its other threads */
    struct member *next;
};

struct tree {
    struct member *members; /* a list, with ancestors before descendants */
    struct row total;       /* its counters never fall, and count nothing twice */
    size_t living;          /* how many members have not ended */

    struct member **end;
    const struct reaper *reaper;
    struct threads reapers_threads;
    bool pss;
    bool scans;                 /* the kernel does not list children, so all of /proc is searched */
    uint8_t *present, *used;    /* bit sets of pids: of the members now, and of all so far */
    unsigned reuses;            /* how often a pid was reused */
    double reaped[VALUE_COUNT]; /* what the reaper has waited for */
    double departed[VALUE_COUNT]; /* the counters of all that are gone */
    double lost[VALUE_COUNT];     /* the part of that which nobody here has waited for */
};

/* Starts an empty tree, which takes in the children that `reaper` owns unless that is NULL. False
 * if there is no memory. */
bool tree_open(struct tree *tree, const struct reaper *reaper, bool pss);
void tree_close(struct tree *tree);

/* Adds a process, unless it is a member or the caller. tree_sample finds its descendants. */
void tree_add(struct tree *tree, pid_t pid);

/* Reads all members, finds new ones, and updates the total. */
void tree_sample(struct tree *tree);
