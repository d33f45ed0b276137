/* The stretches of time over which figures are taken: the whole run, and for each name of a mark
 * all the time that marks of that name cover. They may overlap. */
#pragma once

#include "series/marks.h"

/* Scope 0 is the run, and scope n + 1 is name n of the marks. */
enum { SCOPE_RUN };

/* Time after `start`, up to and with the next segment's, in which the same scopes hold. */
struct segment {
    int64_t start;
    const uint32_t *scopes;
    size_t count;
};

struct scopes {
    size_t count;
    struct segment *segments; /* the first starts at INT64_MIN, and one more at INT64_MAX */
    size_t segment_count;
    uint32_t *order; /* the scopes, by when they first hold */
    size_t order_count;
};

/* Marks count only from `start` to `end`. */
void scopes_open(struct scopes *scopes, const struct marks *marks, int64_t start, int64_t end);

/* The segment in which a time lies. */
const struct segment *scopes_find(const struct scopes *scopes, int64_t time);

void scopes_close(struct scopes *scopes);
