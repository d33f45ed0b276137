/* Tells a change of a figure from noise. tdiff(1) has the method. */
#pragma once

#include "analysis/fit.h"
#include "analysis/trials.h"

enum verdict {
    VERDICT_SAME,
    VERDICT_UNSURE, /* it may be a change, but noise could be as large */
    VERDICT_HIGHER,
    VERDICT_LOWER,
    VERDICT_ALONE, /* only one side has it */
};

/* A figure in the runs of one side that have it. */
struct sample_of_runs {
    struct fit fit;
    double least, most;
};

void sample_of_runs_add(struct sample_of_runs *sample, double value);

/* What two sides tell of one figure. Sizes are in its unit. */
struct evidence {
    struct sample_of_runs before, after;
    double noise_within; /* the bound from the scatter within single runs, or NaN */
    double trivial;      /* a difference up to this means nothing */
    double slight;       /* and one up to this is not worth a verdict */
    double least_share;  /* by which single runs must differ for one */
    bool is_exact;       /* it is counted, and has no noise within a run */
};

/* The bound for the mean difference of the parts of a phase in two runs; NaN if it has none. */
double noise_of_parts(const double before[PHASE_PARTS], const double after[PHASE_PARTS]);

/* The bound for the difference of two single values with these standard deviations. */
double noise_of_values(double before, double after);

/* The bound that counts: between the runs if there are repeats, else within them. */
double evidence_noise(const struct evidence *evidence);

enum verdict evidence_verdict(const struct evidence *evidence);
