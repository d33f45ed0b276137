/* Routes the rows of series to the lines of a dataset, in one pass. */
#pragma once

#include <pthread.h>

#include "base/input.h"
#include "plot/data/dataset.h"
#include "series/listener.h"
#include "series/router.h"

/* What the readers of live input share with the one who draws it meanwhile. */
struct live {
    pthread_mutex_t lock; /* of the dataset, and of this */
    size_t headers, rows; /* read so far */
};

/* Where the rows of a series go. */
struct loader {
    struct dataset *dataset;
    size_t run;
    struct live *live;                 /* or NULL */
    struct loader *also;               /* a second one that gets the same rows, or NULL */
    bool adds_up_names;                /* the series is of a process tree, and is drawn by name */
    const struct shortlist *shortlist; /* of the series, or NULL */
    struct loading *loading;
};

/* Reads a series, or marks, for the loader that is its context. */
series_consumer load_series;

/* Likewise, beside other consumers. The loader has no `live` and no `also`. */
struct series_listener load_listener(struct loader *loader);

/* Whether a series that has just been opened is shown as spans: it is of marks, and no -y asks for
 * its columns. */
bool load_holds_marks(const struct router *router);
