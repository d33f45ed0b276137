/* Tells memory that grows steadily, as with a leak, from memory that was filled once or comes and
 * goes. */
#pragma once

#include "analysis/track.h"

struct growth {
    double mib_per_s; /* 0 if there is no steady growth */
    double first_mib, last_mib;
    struct period period;
    bool has_stopped; /* memory stayed level afterwards */
    bool is_freed;    /* the processes that grew have ended, and the job went on */
};

/* Looks at a track of MiB, in the time from `run.start` to `run.end`. */
struct growth growth_find(const struct track *memory, const struct grid *grid, struct period run);
