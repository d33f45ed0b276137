/* Two runs, or two sets of repeats, side by side and phase by phase. */
#pragma once

#include "analysis/noise.h"

struct difference {
    const char *source, *name; /* of a phase, or "metric" and its name */
    const struct figure_kind *kind;
    double before, after; /* means of the runs */
    double change, noise; /* as shares of `before`; the noise is NaN if it is not known */
    enum verdict verdict;
};

/* A fact that is not the same, such as the arguments. */
struct changed_fact {
    const char *field;
    char *before, *after; /* without the words that both have at their ends */
};

/* The runs of one side that count. Those that have failed do not, unless all have. */
struct side {
    const struct trial **runs;
    size_t count, left_out;
    double slowed; /* their mean */
    bool is_mixed; /* their commands differ */
};

/* It points into the trials. */
struct comparison {
    struct side before, after;
    struct difference *differences; /* the first is the time of the whole run */
    size_t count;
    struct changed_fact *facts;
    size_t fact_count;
    bool has_failed; /* a later run, and no earlier one */
};

/* The kind of a metric's difference. */
extern const struct figure_kind last_value_kind;

/* Each side must have a run. */
void comparison_make(struct comparison *comparison, const struct trials *before,
                     const struct trials *after);

void comparison_free(struct comparison *comparison);
