/* Makes a report from start to end: reads each log once, prints the summary, and writes the page
 * and the tables. */
#pragma once

#include "report/illustrator.h"
#include "report/routines.h"

struct publication {
    struct operand_options opening;
    const char *page, *tables; /* where these go, or NULL */

    /* Or else the folder that gets report.html and tables/. The report then also has statistics,
     * and the run's own routines, description and pictures. */
    const char *folder;
    const struct illustrator *illustrator; /* or NULL */
    bool is_written;                       /* is set once the page is there */

    /* What goes on the page besides. */
    char **pictures;
    size_t picture_count;
    char *machine;
    struct routines routines;
};

/* These give false if anything has failed, which has been reported; what can be told is told. */

/* Of a run, or a pile: a list that ends in NULL. */
bool publish_one(struct publication *publication, char *const *paths);

/* Of two runs, or folders of repeats. */
bool publish_comparison(struct publication *publication, char *before, char *after);

/* Of a folder of runs. */
bool publish_study(struct publication *publication, char *folder);

void publication_free(struct publication *publication);
