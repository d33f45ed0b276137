/* Tracks the blocks that a call of libtelemetry has allocated and not freed, so that an aborted
 * call leaks none. ld --wrap sends the library's allocations here; see mk/libraries.mk. */
#pragma once

/* All zeros is empty. */
struct allocation_tracker {
    void *blocks; /* a tree of tsearch(3) */
};

/* Makes `tracker` record what this thread allocates from now on. */
void allocation_tracker_use(struct allocation_tracker *tracker);

/* Frees every block that is still in the tracker. */
void allocation_tracker_free(struct allocation_tracker tracker);
