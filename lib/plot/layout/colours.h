/* The colours of curves, runs and marks. */
#pragma once

#include "plot/layout/panels.h"

constexpr int TINTS = 12;

/* Gives the panels their `colours`. With --top, an entity keeps its colour from panel to panel
 * where it can. Where runs are overlaid, each has one hue. */
void colours_assign(struct panel *panels, size_t count);

uint32_t colour_of_place(size_t place);
uint32_t colour_of_run(size_t run);

/* A colour that is pale enough to write on. */
uint32_t colour_of_tint(size_t tint);
