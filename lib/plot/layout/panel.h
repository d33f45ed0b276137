/* Lines that share a value axis. */
#pragma once

#include "plot/data/dataset.h"

struct panel {
    struct line **lines; /* a slice of the dataset's */
    size_t count;
    size_t capacities;      /* how many of them, at the end, are totals and limits */
    char *label;            /* "Memory (GiB)" */
    double scale;           /* from the lines' unit to the label's */
    struct value_axis axis; /* with both its ends, in the label's unit */
    bool heat_map;
    size_t stacked;  /* how many of its lines, from the first, are areas upon each other */
    bool of_states;  /* its lines are the states of one entity */
    bool has_dashes; /* each line has a pattern of its own */
    bool labelled;   /* the user gave the label */
    bool several_quantities, several_entities, several_files, several_runs;
    size_t left_out;   /* how many entities are not among the top ones */
    uint32_t *colours; /* of the curves; set by colours_assign */
    const struct overlay *runs;
};

/* How many of its lines are measurements. They come before the capacities. */
static inline size_t panel_measured(const struct panel *panel)
{
    return panel->count - panel->capacities;
}
