/* The phase table: figures for the whole run, and for all marks of each kind and name together. */
#pragma once

#include "analysis/run.h"
#include "series/table.h"

/* A phase is also measured in this many parts, whose scatter shows the noise. */
constexpr int PHASE_PARTS = 8;

struct phase {
    const char *source; /* "run", "phase", "step" or "block" */
    const char *name;
    double figures[FIGURES];            /* NaN where not known */
    double coverage[FIGURES];           /* the share of its time that each has samples for */
    double parts[FIGURES][PHASE_PARTS]; /* NaN if too short to tell */
    struct times times;                 /* all zeros if not known */
    double doubt_mib;                   /* by how much its memory may be off */
    bool may_hide_a_peak;               /* of unknown time, so its memory is not known */
};

/* It points into the run. The first phase is the whole of that. */
struct phases {
    struct phase *all;
    size_t count;
};

void phases_measure(struct phases *phases, const struct run *run);

/* Of all kinds of steps, that which comes most often; or NULL. */
const struct phase *phases_find_steps(const struct phases *phases);

/* Fills an empty table. */
void phases_tabulate(const struct phases *phases, struct table *table);

/* Fills an empty table for people, with the run and the `most` longest others. A `narrow`
 * one fits a terminal. */
void phases_describe(const struct phases *phases, struct table *table, size_t most, bool narrow);

/* "left", "step: Complete cycle", "rank 3" or "whole run", as a new string. */
char *phase_label(const struct phase *phase);
