/* Follows the processes that live too briefly for any sample. An event of perf_event_open(2) that
 * children inherit tells each fork, exec and exit, and each time that a thread gets or leaves a
 * core. That costs the job a little at each, so tracing stops where it would cost too much. */
#pragma once

#include <stdint.h>

#include "process/ring.h"

constexpr int TRACE_NAME_ROOM = 16;

struct trace_event {
    enum { TRACE_FORK, TRACE_EXEC, TRACE_RUN, TRACE_EXIT } kind;
    pid_t pid;
    int64_t time; /* steady */
    union {
        pid_t parent;               /* of a fork */
        char name[TRACE_NAME_ROOM]; /* after an exec */
        int64_t since;              /* a thread was on a core */
    };
};

/* All zeros but for `ranks` is one that has not been started. */
struct tracer {
    long ranks; /* on this machine, each with a tracer */
    struct trace_cpu *cpus;
    size_t count; /* 0 while it is stopped */
    int ready;    /* a descriptor that can be read when it is time to drain; 0 while stopped */
    int refusal;  /* the errno with which it was refused, or 0 */
    bool has_missed;
    bool is_over;       /* all that it traced have ended */
    double spent;       /* nanoseconds that it has cost the job, less what it may */
    int64_t settled_at; /* when that was last worked out */
    struct trace_event *events;
    size_t event_count;
};

/* Traces a process and those that it starts from now on, if that is allowed and cheap enough. */
void tracer_start(struct tracer *tracer, pid_t pid);

/* Replaces `events` by those that have come since, in the order of time. It may then stop. */
void tracer_drain(struct tracer *tracer);

/* Call when `ready` can be read, before tracer_drain. */
void tracer_acknowledge(struct tracer *tracer);
