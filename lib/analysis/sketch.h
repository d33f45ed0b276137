/* Quantiles of any number of values, in memory that grows only with their range.
 *
 * A value falls in the bin that its sign, exponent and first 7 bits of mantissa name, and a bin
 * keeps a count and the latest of its values. So a quantile is within 1/128 of the true one, and is
 * exact where a bin has had only one value, as with whole numbers up to 256. */
#pragma once

#include "base/text.h"

enum { SKETCH_DROPPED_BITS = 23 - 7, SKETCH_PAGE_BINS = 32, SKETCH_CHAINS = 61 };

struct sketch_page {
    struct sketch_page *next;
    uint32_t number;
    struct sketch_bin {
        uint32_t count;
        float value;
    } bins[SKETCH_PAGE_BINS];
};

/* All zeros is empty. */
struct sketch {
    struct sketch_page *chains[SKETCH_CHAINS];
};

/* Puts the page of that number, which may be new, first in its chain. */
RARE struct sketch_page *sketch_turn_to(struct sketch *sketch, uint32_t number, size_t *memory);

/* Adds a value that is not NaN. `memory` is raised by the bytes that this takes. */
static inline void sketch_add(struct sketch *sketch, float value, size_t *memory)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    uint32_t place = bits >> SKETCH_DROPPED_BITS, number = place / SKETCH_PAGE_BINS;
    struct sketch_page *page = sketch->chains[number % SKETCH_CHAINS];

    if (!page || page->number != number)
        page = sketch_turn_to(sketch, number, memory);
    page->bins[place % SKETCH_PAGE_BINS].count++;
    page->bins[place % SKETCH_PAGE_BINS].value = value;
}

/* The value below which `share` of them lie, between two neighbours if need be; NaN if empty. */
double sketch_quantile(const struct sketch *sketch, double share);

void sketch_free(struct sketch *sketch);
