/* The names of marks, in pixels or in cells: on their spans where they fit, else in a legend. */
#pragma once

#include "plot/layout/lanes.h"
#include "plot/layout/legend.h"
#include "plot/layout/ticks.h"

/* A text within a span. `x` and `room` are in columns, `x` from the left of the lane. */
struct caption {
    size_t lane;
    int x, room;
    enum anchor anchor;
    char *text;
};

/* All zeros is empty. */
struct captions {
    struct caption *all;
    size_t count;
    struct legend legend; /* of the names that do not fit, and of steps */
};

/* Finds the captions of the lanes from `first` to before `end`, whose boxes must have their width.
 * Phases and blocks get none in a lane less than `least_height` high. */
void captions_find(struct captions *captions, const struct lanes *lanes, size_t first, size_t end,
                   const struct time_axis *axis, const struct text_sizes *sizes, int least_height);

void captions_free(struct captions *captions);
