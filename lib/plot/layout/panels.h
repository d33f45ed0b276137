/* Sorts the lines of a dataset into panels. */
#pragma once

#include "plot/data/dataset.h"

constexpr int MOST_CURVES = 16;
constexpr int MOST_PANELS = 48;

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

/* Reorders the dataset's lines. Returns a new array. */
struct panel *panels_arrange(struct dataset *dataset, size_t *count);

/* Whether one picture can have that many panels. If not, it says so. */
bool panels_within_limit(size_t count);

void panels_free(struct panel *panels, size_t count);

/* That of stroke_add for a line, or NULL. */
const float *panel_pattern(const struct panel *panel, size_t index);
