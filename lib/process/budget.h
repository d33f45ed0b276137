/* Keeps work that is done again and again to a share of one core. */
#pragma once

#include "base/clock.h"
#include "process/proc.h"

/* So much may be spent ahead, as a job changes most at its start. */
#define BUDGET_ADVANCE ((double)MILLISECONDS(100))

/* All zeros but for the share before the first use. */
struct budget {
    double share;
    double debt;         /* nanoseconds spent beyond the share */
    int64_t spent;       /* in all */
    int64_t last, until; /* steady times: of the last work, and of the end of the pause after it */
};

static inline bool budget_allows(const struct budget *budget)
{
    return clock_steady() >= budget->until;
}

/* Charges nanoseconds of CPU time. The pause that follows grows with the debt, so the advance is
 * spread out and not spent at once. */
static inline void budget_charge(struct budget *budget, int64_t cost)
{
    int64_t now = clock_steady();

    budget->debt =
        larger(budget->debt - budget->share * (double)(now - budget->last), 0) + (double)cost;
    double pressure = smaller(budget->debt / BUDGET_ADVANCE, 1);

    budget->spent += cost;
    budget->last = now;
    budget->until = now + (int64_t)(pressure * pressure * (double)cost / budget->share);
}
