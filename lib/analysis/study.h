/* A folder of runs as an experiment: what varies, which runs are repeats, and how it scales.
 * telemetry_report.sh(1) has the rules. */
#pragma once

#include "analysis/fit.h"
#include "analysis/parameters.h"

/* The finished runs that agree in all that varies. */
struct setting {
    size_t first; /* of those */
    double x;     /* its value of the axis, or NaN if that is a word */
    char *series; /* the rest that varies: "solver=cg"; or "" */
    struct fit seconds, peak_mib, joules;
    double least_seconds, most_seconds;
    double speedup, ideal; /* against the least x of its series; NaN if this is no scaling study */
};

/* It points to the trials. */
struct study {
    const struct trials *trials;
    struct parameters parameters;
    size_t axis; /* the parameter that the others are drawn against, or SIZE_MAX */
    bool scales; /* it is a count of ranks, threads or GPUs */
    const char
        *tied; /* the name of another that changes with it, so there is no speed-up; or NULL */
    struct setting *settings; /* by series and x */
    size_t count;
    size_t *setting_of; /* by run; SIZE_MAX for one that has not finished well */
};

void study_make(struct study *study, const struct trials *trials);

/* Fills an empty table for tplot -x 1, with a row for each run that counts. It stays empty if
 * nothing varies. */
void study_tabulate_curves(const struct study *study, struct table *table);

/* Fills an empty table with a row for each setting, in figures or for people. */
void study_tabulate(const struct study *study, struct table *table, bool in_words);

/* What it comes to, as a new string. */
char *study_sum_up(const struct study *study);

void study_free(struct study *study);
