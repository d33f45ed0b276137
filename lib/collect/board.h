/* The memory that the processes of one recorder share.
 *
 * A call to a file system that hangs may never return, and a process with a file open there may not
 * even end. So the supervisor and the relay, on which the job depends, never touch the run's
 * folder. Others write to it: the clerk, the sampler of the tree and the logger of the output. The
 * supervisor waits for those only for as long as they show signs of life. */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

/* What the supervisor asks of the clerk, in this order. */
enum stage {
    STAGE_NONE,
    STAGE_OPEN,   /* make the folder */
    STAGE_READY,  /* have the node's collectors running */
    STAGE_ATTACH, /* and those beside the job */
    STAGE_START,  /* note the start */
    STAGE_END,    /* note the end, and stop the collectors */
    STAGE_CLOSE,  /* finish the run, whose logs are complete */
};

struct board {
    _Atomic enum stage asked, reached;
    atomic_uint beats; /* goes up when the file system has answered */

    /* From the clerk. */
    char folder[PATH_MAX], node_folder[PATH_MAX]; /* absolute */
    char shown[PATH_MAX]; /* that of the run or job, as the user would say */
    _Atomic int64_t interval;

    /* From the supervisor. */
    pid_t job;
    int64_t start, end, elapsed;
    int status;
    struct rusage usage;

    /* From the sampler, the relay and the logger; in bytes. */
    _Atomic double peak;
    _Atomic uint64_t output_queued, output_logged, output_lost;
    atomic_bool output_is_open; /* a process that the job left behind may still write */
};
