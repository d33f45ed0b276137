/* Two runs side by side, phase by phase, with noise told from change. */
#pragma once

#include "analysis/phases.h"

enum verdict {
    VERDICT_SAME,
    VERDICT_UNSURE, /* measured once and not far apart, or far apart within great noise */
    VERDICT_HIGHER,
    VERDICT_LOWER,
    VERDICT_ALONE, /* only one run has it */
};

struct difference {
    const struct phase *phase; /* of either run */
    enum figure figure;
    double before, after;
    double change, noise; /* as shares of `before`; the noise is NaN if it is not known */
    enum verdict verdict;
};

/* A fact that is not the same, such as the arguments. */
struct changed_fact {
    const char *field;
    char *before, *after; /* without the words that both have at their ends */
};

/* It points into the runs. */
struct comparison {
    struct phases before, after;
    struct difference *differences;
    size_t count;
    struct changed_fact *facts;
    size_t fact_count;
    bool has_failed; /* the later run, and not the earlier */
};

void comparison_make(struct comparison *comparison, const struct run *before,
                     const struct run *after);

/* Fills an empty table. */
void comparison_tabulate(const struct comparison *comparison, struct table *table);

/* Fills an empty table for people. Past `most` rows, only those with a change are kept. */
void comparison_describe(const struct comparison *comparison, struct table *table, size_t most);

/* Writes the changed facts and that table. */
void comparison_write(const struct comparison *comparison, struct output *output, size_t most);

void comparison_free(struct comparison *comparison);
