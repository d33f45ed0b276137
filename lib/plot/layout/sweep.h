/* A table against one of its columns, as panels of curves. Each point of a curve sums up repeats:
 * the rows with one value in that column and the same keys. */
#pragma once

#include "plot/layout/legend.h"
#include "plot/layout/sweep_axis.h"
#include "plot/layout/sweep_keys.h"

struct sweep_panel {
    const struct quantity *first;
    struct names columns; /* that are drawn in it, apart from ideals */
    struct bucket all;
    struct value_axis axis; /* with both its ends */
    char *label;            /* "duration (s)"; NULL if it is left out */
};

struct sweep {
    struct sweep_axis axis;
    char *axis_label;
    struct sweep_point *points; /* by panel, curve and place, with the ideals first */
    size_t count;
    struct sweep_panel *panels;
    size_t panel_count, shown_count;
    struct names curves; /* their labels */
    struct legend legend;
    bool has_dashes; /* each curve has a pattern of its own */
    char *note;      /* on repeats; NULL if there are none */
};

/* Arranges what sweep_load has read. False, and reported, if there is nothing or too much to draw;
 * it must be freed either way. */
bool sweep_arrange(struct sweep *sweep, const struct dataset *dataset);

bool sweep_points_share_curve(const struct sweep_point *a, const struct sweep_point *b);

void sweep_free(struct sweep *sweep);
