/* What is to be recorded, and how. Times are in nanoseconds. */
#pragma once

#include "base/clock.h"
#include "record/collectors.h"
#include "record/launch.h"

#define FINE_TIME (5 * NANOS)
#define FINE_INTERVAL MILLISECONDS(100)

struct note {
    const char *field, *value;
};

struct plan {
    char **command;     /* NULL where a running process, or only the machine, is recorded */
    char **arguments;   /* the end of it that goes to CMD_ARGS */
    char *typed;        /* where it starts in our argv, or NULL */
    char **environment; /* the command's, or NULL for our own */
    pid_t pid;          /* of that running process, or 0 */
    int64_t duration;   /* or 0 for no limit */
    struct launch launch;

    const char *parent; /* of the run's folder */
    const char *label;
    struct note *notes; /* for RUNINFO */
    size_t note_count;
    char *remarks; /* lines for the user, or NULL */

    struct collectors collectors;
    const char *tree, *stamped; /* the kinds of these logs, or NULL */
    int64_t interval;
    bool fine_start; /* the job's first FINE_TIME is sampled every FINE_INTERVAL */
    int64_t lead;    /* of idle samples before and after the job */
    double max_size; /* bytes of a node's logs; may be infinite */

    bool no_output; /* stdout and stderr are left alone */
    bool flush;     /* the command is asked for whole lines */
    bool shared;    /* the folder follows the umask, and is not its owner's alone */
    bool compress;
    const char *afterwards; /* a shell command, or NULL */
    const char *later;      /* the command that does as much for a job of many ranks, or NULL */
};

static inline bool plan_copies_output(const struct plan *plan)
{
    return plan->command && !plan->no_output;
}

/* Fills a zeroed plan from trun's command line. A wrong one ends the program. */
void plan_of_options(struct plan *plan, char **operands);
