/* Sorts the lines of a dataset into panels. */
#pragma once

#include "plot/layout/panel.h"

constexpr int MOST_CURVES = 16;
constexpr int MOST_PANELS = 48;

/* Reorders the dataset's lines. Returns a new array. */
struct panel *panels_arrange(struct dataset *dataset, size_t *count);

/* Whether one picture can have that many panels. If not, it says so. */
bool panels_within_limit(size_t count);

void panels_free(struct panel *panels, size_t count);

/* That of stroke_add for a line, or NULL. */
const float *panel_pattern(const struct panel *panel, size_t index);
