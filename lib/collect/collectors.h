/* The programs that write a run's raw logs. Whatever becomes of one, it costs a line on stderr. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "collect/run_folder.h"

struct collector {
    const char *kind; /* of the log that takes its stdout */
    const char *command;
    pid_t pid; /* 0 when it does not run */
    int log, errors;
    off_t size; /* of the log, when it was last looked at */
    bool grew;
};

struct collectors {
    struct collector *all;
    size_t count;
    struct run_folder *folder;
};

void collectors_start(struct collectors *collectors, struct run_folder *folder);

/* Whether each has written a sample, or has ended. */
bool collectors_ready(struct collectors *collectors);

/* Takes note of a child that has been waited for, if it is a collector. */
void collectors_reap(struct collectors *collectors, pid_t pid, int status);

/* Lets each write one more sample, if that comes within `patience` nanoseconds, and ends it. Logs
 * that stayed empty are removed. */
void collectors_stop(struct collectors *collectors, int64_t patience);
