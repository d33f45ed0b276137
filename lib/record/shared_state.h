/* The memory that the processes of one recorder share.
 *
 * A call to a file system that hangs may never return, and a process with a file open there may not
 * even end. So the supervisor and the relays, on which the job depends, never touch the run's
 * folder. Others write to it: the clerk, the sampler of the tree and the logger of the output. The
 * supervisor waits for those only for as long as they show signs of life. */
#pragma once

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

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

/* The job's stdout and stderr. Where both lead to one place, the first stands for both. */
enum { STREAM_OUT, STREAM_ERR, STREAMS };

/* What the supervisor and the reader of a stream, its relay or follower, know of each other. */
struct stream_state {
    atomic_uint asked, answered; /* requests to pass on all that has been written so far */
    atomic_bool ended;           /* nothing more will be passed on */
    atomic_bool restarted;       /* a reader has been killed, with what it had for the logger */
    _Atomic uint64_t waiting;    /* bytes that the logger is yet to get */
    _Atomic int64_t offset;      /* up to which a file has been read */
};

struct shared_state {
    pid_t supervisor;
    _Atomic enum stage asked, reached;
    atomic_uint heartbeat; /* goes up when the file system has answered */
    atomic_uint attached;  /* how many of the logger and the sampler have opened the folder */

    /* From the clerk. */
    char folder[PATH_MAX];       /* absolute */
    char display_path[PATH_MAX]; /* that of the run or job, as the user would say */
    double max_size;             /* the plan's, or less where space is short; may be infinite */
    _Atomic int64_t interval;

    /* From the supervisor. */
    pid_t job;
    int64_t start, end, elapsed;
    int status;
    struct rusage usage;

    /* From the sampler, in bytes. */
    _Atomic double peak;

    /* From the readers of the streams, and the logger. */
    struct stream_state streams[STREAMS];
    _Atomic uint64_t pieces_sent, pieces_logged;
    _Atomic uint64_t output_lost; /* bytes of text that the logger never got */
    _Atomic int64_t output_ended; /* when the stamped output broke off, or 0 */
    atomic_bool output_is_open;   /* a process that the job left behind may still write */
};

/* For a child of the supervisor: whether that is still there. */
static inline bool shared_state_has_supervisor(const struct shared_state *shared)
{
    return getppid() == shared->supervisor;
}

/* Likewise: has it look at the board. */
static inline void shared_state_wake_supervisor(const struct shared_state *shared)
{
    if (shared_state_has_supervisor(shared))
        kill(shared->supervisor, SIGCHLD);
}
