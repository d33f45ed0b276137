/* Where the time of a job goes: the mean of the states of its threads that work.
 *
 * A thread works if it runs, or waits for a core or a disk, at least a quarter as much as the
 * busiest. While none does, those that worked last count. Time that no thread accounts for goes to
 * what the youngest process waits for. */
#pragma once

#include "process/budget.h"
#include "process/tree.h"

struct shares {
    double states[STATES]; /* add up to 1, or are NaN */
    double threads;        /* of which they are the mean */
};

/* All zeros before the first sample. */
struct breakdown {
    struct shares shares; /* of the last interval */
    int refusal;          /* the errno with which sampling was refused, or 0 */

    int64_t last;                    /* steady time of the last sample */
    double cpu;                      /* of the tree then */
    double reaped, reaped_system;    /* seconds of the children that have ended lately */
    double recent_run, recent_delay; /* seconds of main threads on a core, and waiting for one */
    enum wait gap;                   /* that the youngest process was in at the last sample */
    struct budget listings;          /* of libraries */
    bool wants_probes;
};

/* Call after each tree_sample that makes a sample. */
void breakdown_update(struct breakdown *breakdown, struct tree *tree);

/* Between samples: looks what the threads that work are waiting for. */
void breakdown_probe(struct breakdown *breakdown, struct tree *tree);

/* The same shares for one member alone. */
struct shares breakdown_of_member(struct member *member);
