/* Bounds on how much a run may differ from the one before it. */
#pragma once

#include "analysis/comparison.h"

/* "each_s>5%", or "train:gpu_util_pct<-10" */
struct limit {
    const char *text;
    struct text phase; /* empty for any */
    const struct figure_kind *kind;
    bool below, relative;
    double bound;
};

/* Reads the argument of --fail-if. A wrong one ends the program. */
struct limit limit_of_option(const char *text);

/* Returns an exit status: EXIT_FOUND if a change that is not noise passes a limit, and failure if
 * the runs lack a figure that one names. Both are reported. */
int limits_judge(const struct limit *limits, size_t count, const struct comparison *comparison);
