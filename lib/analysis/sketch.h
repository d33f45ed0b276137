/* Quantiles of any number of values, in memory that grows only with their range.
 *
 * A value falls in the bin that its sign, exponent and first 7 bits of mantissa name, and a bin
 * keeps a count and the latest of its values. So a quantile is within 1/128 of the true one, and is
 * exact where a bin has had only one value, as with whole numbers up to 256. */
#pragma once

#include "base/text.h"

constexpr int SKETCH_BATCH = 63;
constexpr int SKETCH_CHAINS = 61;

/* All zeros is empty. */
struct sketch {
    /* With thousands of sketches no bins stay in the cache. A batch fetches its bins together. */
    uint32_t waiting;
    float batch[SKETCH_BATCH];
    struct sketch_page *chains[SKETCH_CHAINS];
};

/* Puts the waiting values in their bins, and returns how many more bytes that took. */
size_t sketch_settle(struct sketch *sketch);

/* Adds a value that is not NaN. `memory` is raised by the bytes that this takes. */
static inline void sketch_add(struct sketch *sketch, float value, size_t *memory)
{
    sketch->batch[sketch->waiting++] = value;
    if (sketch->waiting == SKETCH_BATCH)
        *memory += sketch_settle(sketch);
}

/* Likewise, `count` times. */
void sketch_add_many(struct sketch *sketch, float value, uint32_t count, size_t *memory);

/* The value below which `share` of them lie, between two neighbours if need be; NaN if empty. */
double sketch_quantile(struct sketch *sketch, double share);

void sketch_free(struct sketch *sketch);
