/* The blocks of memory that a call has allocated and not freed, so that one which is cut short
 * loses none. The linker sends the library's allocations here; see mk/libraries.mk. */
#pragma once

/* All zeros is empty. */
struct allocation_tracker {
    void *blocks; /* a tree of tsearch(3) */
};

/* Enters what this thread allocates from now on. */
void allocation_tracker_use(struct allocation_tracker *tracker);

/* Frees all its blocks. */
void allocation_tracker_free(struct allocation_tracker tracker);
