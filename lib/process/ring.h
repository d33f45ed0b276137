/* The records of an event of perf_event_open(2), which the kernel writes to a ring buffer. */
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

/* All zeros is one that is not open. */
struct ring {
    struct perf_event_mmap_page *page;
    int descriptor;
};

/* Opens a software event, for user space alone, of a thread on one CPU or with -1 on any. Returns
 * the descriptor, or -1 with errno set. */
int event_open(struct perf_event_attr event, pid_t thread, int cpu);

/* Says how many recorders of the user share the locked memory that rings take; 1 by default. */
void ring_share_memory(long recorders);

/* Opens such an event with its ring. False, with errno set, if that fails. */
bool ring_open(struct ring *ring, struct perf_event_attr event, pid_t thread, int cpu);
void ring_close(struct ring *ring);

constexpr int RING_BYTES = 32768;

/* Visits and removes the records that have come. */
void ring_drain(struct ring *ring, void (*visit)(const struct perf_event_header *, void *),
                void *context);
