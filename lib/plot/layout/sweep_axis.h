/* The axis of the column that a table is drawn against: linear, logarithmic, or of categories. */
#pragma once

#include "base/names.h"
#include "plot/layout/ticks.h"

/* All zeros is empty. */
struct sweep_axis {
    struct names cells; /* the distinct ones of the column */
    double *places;     /* of each, from 0 at the left end to 1 at the right */
    bool of_words;      /* each cell is a category; there are no ticks then */
    bool is_logarithmic;
    struct ticks ticks;
};

/* Adds a cell, unless it is NULL or stands for a missing value. Returns whether it did. */
bool sweep_axis_add(struct sweep_axis *axis, const char *cell);

/* After the last cell, of at least one: sets the places and the ticks. False if it is
 * asked to be logarithmic, and cannot be. */
bool sweep_axis_settle(struct sweep_axis *axis, bool is_logarithmic);

void sweep_axis_free(struct sweep_axis *axis);
