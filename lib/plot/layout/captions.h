/* The words for lanes in any medium: on their spans where they fit, else in a legend. */
#pragma once

#include "plot/layout/lanes.h"
#include "plot/layout/legend.h"
#include "plot/layout/ticks.h"

/* Words within a span, in columns from the lane's left. */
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

/* Finds the words for the lanes from `first` to before `end`, whose boxes must have their width.
 * Lanes less than `least_height` high have no room for any. */
void captions_find(struct captions *captions, const struct lanes *lanes, size_t first, size_t end,
                   const struct time_axis *axis, const struct lettering *lettering,
                   int least_height);

void captions_free(struct captions *captions);
