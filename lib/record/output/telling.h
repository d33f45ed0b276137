/* Picks the output at which the job's processes are sampled out of turn, because a phase may begin
 * there. The patterns may be given only after the run, so any line will do whose wording has not
 * come for a while. */
#pragma once

#include "base/text.h"

constexpr int TELLING_BITS = 6;

/* All zeros before the first line. Times are Unix nanoseconds. */
struct telling {
    struct {
        uint32_t wording;
        int64_t time;
    } seen[1 << TELLING_BITS];
    int64_t last;
    int64_t paid_until; /* each sample costs an interval */
};

/* Whether a padded piece of output is worth a sample. On average at most one in each interval is.
 */
bool telling_check(struct telling *telling, struct text bytes, int64_t time, int64_t interval);
