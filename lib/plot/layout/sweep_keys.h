/* Decides which columns of words tell the curves of a sweep apart, and which rows are repeats. */
#pragma once

#include "plot/data/dataset.h"

struct sweep_point {
    const struct line *line; /* of its first repeat */
    char *key;               /* "solver cg"; or NULL */
    size_t panel, curve;     /* a curve has its number, and so its colour, in all panels */
    bool is_ideal;
    double place; /* on the axis */
    struct bucket repeats;
};

/* Sets the `key` of each point. Returns, as a new string, the names of the other columns in which
 * repeats differ; or NULL. */
char *sweep_keys_assign(struct sweep_point *points, size_t count, const struct dataset *dataset);
