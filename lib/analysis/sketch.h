/* Quantiles of any number of values, in memory that grows only with their range.
 *
 * A value falls in the bin that its sign, exponent and first 7 bits of mantissa name, and a bin
 * keeps a count and the latest of its values. So a quantile is within 1/128 of the true one, and is
 * exact where a bin has had only one value, as with whole numbers up to 256. */
#pragma once

#include "base/text.h"

constexpr int SKETCH_CHAINS = 61;

/* All zeros is empty. */
struct sketch {
    struct sketch_page *chains[SKETCH_CHAINS];
};

/* A value that is not NaN, and how often it counts. */
struct sketch_bin {
    uint32_t count;
    float value;
};

/* Adds values, and returns how many more bytes that took. With thousands of sketches no bins stay
 * in the cache, so it pays to add many at a time. */
size_t sketch_add(struct sketch *sketch, const struct sketch_bin *values, size_t count);

/* The value below which `share` of them lie, between two neighbours if need be; NaN if empty. */
double sketch_quantile(const struct sketch *sketch, double share);

void sketch_free(struct sketch *sketch);
