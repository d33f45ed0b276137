/* The phase table: figures for the whole run, and for all marks of each kind and name together. */
#pragma once

#include "analysis/run.h"
#include "series/table.h"

enum figure {
    FIGURE_COUNT,
    FIGURE_TOTAL,
    FIGURE_EACH,
    FIGURE_CORES,
    FIGURE_PEAK,
    FIGURE_GPU_UTIL,
    FIGURE_GPU_PEAK,
    FIGURE_ENERGY,
    FIGURE_ENERGY_EACH,
    FIGURES,
};

struct figure_kind {
    const char *column; /* "total_s" */
    const char *title;  /* "time" */
    double resolution;  /* a difference up to this means nothing */
};

extern const struct figure_kind figure_kinds[FIGURES];

/* A phase is also measured in this many parts, whose scatter shows the noise. */
enum { PHASE_PARTS = 8 };

struct phase {
    const char *source; /* "run", "phase", "step" or "block" */
    const char *name;
    double figures[FIGURES];            /* NaN where not known */
    double parts[FIGURES][PHASE_PARTS]; /* NaN if too short to tell */
};

/* It points into the run. The first phase is the whole of that. */
struct phases {
    struct phase *all;
    size_t count;
};

void phases_measure(struct phases *phases, const struct run *run);

/* Fills an empty table. */
void phases_tabulate(const struct phases *phases, struct table *table);

/* Fills an empty table for people, with the run and the `most` longest others. A `narrow`
 * one fits a terminal. */
void phases_describe(const struct phases *phases, struct table *table, size_t most, bool narrow);

/* "left", "step: Complete cycle" or "whole run", as a new string. */
char *phase_label(const struct phase *phase);
