/* Tells whether a process belongs to the job, to this user, or to someone else. */
#pragma once

#include <sys/types.h>

enum owner {
    OWNER_UNKNOWN, /* /proc does not show it, as with a pid from outside a container */
    OWNER_OTHER,
    OWNER_USER,
    OWNER_JOB,
};

/* The job's are the members of `node` and their descendants, or if that is NULL, the recorder's. A
 * process that has just ended keeps the owner that it last had. */
enum owner owner_of(pid_t pid, pid_t recorder, const char *node);
