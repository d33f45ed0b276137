/* What is to be recorded, and how. */
#pragma once

#include "collect/collectors.h"
#include "collect/launch.h"

struct note {
    const char *field, *value;
};

struct plan {
    char **command;     /* NULL where a running process, or only the machine, is recorded */
    char **arguments;   /* the end of it that goes to CMD_ARGS */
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
    long interval;              /* seconds */
    double max_size;            /* bytes of a node's logs, or 0 for no limit */

    bool no_output; /* the command keeps our stdout */
    bool compress;
    const char *afterwards; /* a shell command, or NULL */
    const char *later;      /* the command that does as much for a job of many ranks, or NULL */
};

/* These read the current option's argument, and end the program if it is wrong. */
const char *plan_word_argument(const char *option);
struct note plan_pair_argument(const char *option); /* "WORD=VALUE" */
int64_t plan_duration_argument(const char *option);
long plan_interval_argument(const char *option);
double plan_size_argument(const char *option);
void plan_add_collector(struct plan *plan, enum collector_role role, const char *option);
