/* What a report opens with: how the job ended, and what it used of what it had. */
#pragma once

#include "analysis/humanize.h"
#include "report/advice.h"

constexpr int MOST_HEADLINE_FIGURES = 8;

struct headline {
    char *title;  /* the command */
    char *ending; /* "Finished after 2 min 3 s" */
    char *place;  /* "on node7, from 2027-01-02 08:00:00" */
    enum { ENDING_GOOD, ENDING_OPEN, ENDING_BAD } mood;
    struct headline_figure {
        const char *label; /* "Cores" */
        char *figure;      /* "1.4" */
        char *detail;      /* "on average (18%), at most 7.9" */
        double share;      /* of what the job had, or NaN */
        struct phrase had; /* "8", or empty */
    } figures[MOST_HEADLINE_FIGURES];
    size_t count;
    struct advice advice;
};

/* Without findings, which may be NULL, there is no advice. */
void headline_make(struct headline *headline, const struct job *job,
                   const struct findings *findings);

/* Fills an empty table with one row of the same in figures. */
void headline_tabulate(const struct job *job, struct table *table);

void headline_free(struct headline *headline);
