/* The memory that the processes of one recorder share.
 *
 * A call to a file system that hangs may never return, and a process with a file open there may not
 * even exit. So the supervisor and the relays, on which the job depends, never touch the run's
 * folder. The collector manager, the sampler and the logger write to it, and the supervisor waits
 * for them only while `heartbeat` advances. */
#pragma once

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

/* What the supervisor asks of the collector manager, in this order. */
enum stage {
    STAGE_NONE,
    STAGE_OPEN,   /* make the folder */
    STAGE_READY,  /* start the node's collectors */
    STAGE_ATTACH, /* start those that attach to the job */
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
    atomic_bool restarted;       /* a reader was killed, and its backlog lost */
    _Atomic uint64_t waiting;    /* bytes that the logger is yet to get */
    _Atomic int64_t offset;      /* up to which a file has been read */
    atomic_bool has_other_recorder, has_other_writer; /* see output/other_writers.h */
};

struct shared_state {
    pid_t supervisor;
    _Atomic enum stage asked, reached;
    atomic_uint heartbeat; /* goes up when the file system has answered */
    atomic_uint attached;  /* how many of the logger and the sampler have opened the folder */

    /* From the collector manager. */
    char folder[PATH_MAX];       /* absolute */
    char display_path[PATH_MAX]; /* the run's or job's folder, for messages */
    double max_size;             /* the plan's, or less where space is short; may be infinite */
    _Atomic int64_t interval;

    /* From the supervisor. */
    pid_t job;
    _Atomic pid_t sampler;
    int64_t start, end, elapsed;
    int status;
    struct rusage usage;

    /* From the sampler, in bytes and seconds. telemetry(5) has them as facts. */
    _Atomic double peak, memory_doubt, tmpfs_before, cpu, cpu_doubt;
    atomic_bool is_sampled; /* to the end */

    /* From the readers of the streams, and the logger. */
    struct stream_state streams[STREAMS];
    _Atomic uint64_t pieces_sent, pieces_logged;
    _Atomic int64_t telling_line; /* Unix time of the last line that may begin a phase */
    _Atomic uint64_t output_lost; /* bytes of text that the logger never got */
    _Atomic int64_t output_ended; /* when the stamped output broke off, or 0 */
    atomic_bool output_is_open;   /* a process that the job left behind may still write */
};

/* For a child of the supervisor: whether the supervisor is still alive. */
static inline bool shared_state_has_supervisor(const struct shared_state *shared)
{
    return getppid() == shared->supervisor;
}

/* For a child of the supervisor: sends it SIGCHLD, so that it reads this state again. */
static inline void shared_state_wake_supervisor(const struct shared_state *shared)
{
    if (shared_state_has_supervisor(shared))
        kill(shared->supervisor, SIGCHLD);
}
