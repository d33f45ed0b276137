/* One recorded run, from making its folder to passing on the command's exit status. */
#pragma once

#include "collect/collectors.h"

struct note {
    const char *field, *value;
};

struct recording {
    char **command;
    char **arguments;   /* the end of it that goes to CMD_ARGS */
    char **environment; /* the command's, or NULL for our own */
    const char *parent; /* of the run's folder */
    struct collectors collectors;
    const char *tree, *stamped; /* the kinds of these logs, or NULL */
    struct note *notes;         /* for RUNINFO */
    size_t note_count;
    const char *afterwards; /* a shell command, or NULL */
};

/* Runs the command, and ends as it ended. Nothing that goes wrong with the recording stops it. */
_Noreturn void recording_run(struct recording *recording);
