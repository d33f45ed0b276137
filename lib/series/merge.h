/* Makes one series of several, which a new key tells apart. */
#pragma once

#include "series/reader.h"
#include "series/selection.h"

/* All zeros but for `output`, `key` and `wanted` before the first series. */
struct merge {
    struct output *output;
    const char *key;
    const struct choice *wanted; /* its filters choose the rows */
    struct names columns;        /* of the first series, but for its time */
};

/* Writes the rows of a series, with `value` for the key. Columns go by their names: one that the
 * series lacks is nan, and one that the first lacked is reported. */
void merge_add(struct merge *merge, struct input *input, const char *value);
