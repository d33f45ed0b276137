/* The stretches of time over which figures are taken: the whole run, and for each name of a mark
 * all the time that marks of that name cover. They may overlap. */
#pragma once

#include "analysis/weighting.h"
#include "series/marks.h"

/* Scope 0 is the run, and scope n + 1 is name n of the marks. */
enum { SCOPE_RUN };

/* The scopes that hold in one bin of the grid. */
struct segment {
    uint32_t *scopes;
    size_t count;
};

struct scopes {
    size_t count;
    struct grid grid; /* from INT64_MIN to INT64_MAX */
    struct segment *segments;
    uint32_t *order; /* the scopes, by when they first hold */
    size_t order_count;
};

/* Marks count only from `start` to `end`, and only those of the longest `most_names`, unless that
 * is 0. */
void scopes_open(struct scopes *scopes, const struct marks *marks, size_t most_names, int64_t start,
                 int64_t end);

void scopes_close(struct scopes *scopes);
