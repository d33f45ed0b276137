/* The rows of sar -r. They do not give the total, and their kbmemused has had three meanings. */
#pragma once

#include "formats/filter.h"

enum sar_value {
    SAR_FREE,
    SAR_AVAILABLE,
    SAR_USED,
    SAR_USED_PERCENT,
    SAR_BUFFERS,
    SAR_CACHED,
    SAR_SHMEM,
    SAR_SLAB,
    SAR_VALUES,
};

/* The names in the header, without any "%". */
extern const char *const sar_value_names[SAR_VALUES];

/* All zeros before the first row. */
struct sar_memory {
    bool not_with_cache, not_by_available; /* meanings of kbmemused that a row has ruled out */
    double total;                          /* KiB */
};

/* Takes a row at the timeline's time. `percent` tells how %memused is rounded. If it is `cut`,
 * values may be missing that the table has. */
void sar_memory_add(struct filter *filter, struct sar_memory *state,
                    const double values[SAR_VALUES], struct cell percent, bool cut);
