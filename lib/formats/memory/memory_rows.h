/* Takes the samples of all readers of memory logs, and writes the series. */
#pragma once

#include "formats/filter.h"

enum memory_value {
    MEMORY_USED,
    MEMORY_TOTAL,
    MEMORY_FREE,
    MEMORY_AVAILABLE,
    MEMORY_BUFFERS,
    MEMORY_CACHED,
    MEMORY_SHMEM,
    MEMORY_RECLAIMABLE,
    MEMORY_SWAP_USED,
    MEMORY_SWAP_TOTAL,
    MEMORY_VALUES,
};

struct memory_sample {
    uint32_t present; /* a bit for each value */
    int64_t kib[MEMORY_VALUES];
};

static inline void memory_sample_set(struct memory_sample *sample, enum memory_value value,
                                     int64_t kib)
{
    sample->present |= 1U << value;
    sample->kib[value] = kib;
}

static inline bool memory_sample_has(const struct memory_sample *sample, enum memory_value value)
{
    return sample->present >> value & 1;
}

/* Sets the memory in use by htop's formula of 2020: total - free - buffers - cached - reclaimable +
 * shmem. It does nothing without total, free and cached; other missing terms count as 0. */
void memory_sample_compute_used(struct memory_sample *sample);

/* Moves the timeline to the sample that starts with `line`, whose stamp may be empty. False, and
 * reported, if the sample has no time. */
bool memory_rows_begin(struct filter *filter, struct text line, struct span stamp);

/* Writes a sample's row, at the timeline's time. */
void memory_rows_add(struct filter *filter, struct memory_sample *sample);
