#include "api/allocation_tracker.h"

#include <search.h>
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): ld --wrap asks for these names. */
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_aligned_alloc(size_t unit, size_t size),
    *__wrap_aligned_alloc(size_t unit, size_t size);
void *__real_reallocarray(void *block, size_t count, size_t size);
void *__wrap_reallocarray(void *block, size_t count, size_t size);
void __real_free(void *block), __wrap_free(void *block);

static thread_local struct allocation_tracker *current;

static int compare(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void *track(void *block)
{
    if (!block || tsearch(block, &current->blocks, compare))
        return block;
    __real_free(block);
    return NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return track(__real_calloc(count, size));
}

void *__wrap_aligned_alloc(size_t unit, size_t size)
{
    return track(__real_aligned_alloc(unit, size));
}

/* If reallocarray() fails, the call is aborted, so the old block is freed too. */
void *__wrap_reallocarray(void *block, size_t count, size_t size)
{
    tdelete(block, &current->blocks, compare);
    void *moved = __real_reallocarray(block, count, size);

    if (!moved)
        __real_free(block);
    return track(moved);
}

void __wrap_free(void *block)
{
    tdelete(block, &current->blocks, compare);
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void allocation_tracker_use(struct allocation_tracker *tracker)
{
    current = tracker;
}

void allocation_tracker_free(struct allocation_tracker tracker)
{
    tdestroy(tracker.blocks, __real_free);
}
