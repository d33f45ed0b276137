/* Curves, heat maps and lanes in a text grid. Without colour, symbols tell them apart. */
#pragma once

#include "plot/layout/layout.h"
#include "plot/scene/text_grid.h"

/* A panel's frame with its box in Braille dots instead of cells, and its corner at 0, 0. */
struct frame cells_frame(const struct placed_panel *placed);

constexpr int DOTS_ACROSS = 2;
constexpr int DOTS_DOWN = 4;

void cells_draw_curves(const struct text_grid *grid, const struct placed_panel *placed);
void cells_draw_heat_map(const struct text_grid *grid, const struct placed_panel *placed);

/* Draws the colours of a heat map from the lowest to the highest, along a row. */
void cells_draw_scale(const struct text_grid *grid, int x, int y, int width);

void cells_draw_lane(const struct text_grid *grid, const struct lane *lane);

/* Draws one cell of a legend's swatch. `panel` is NULL in the legend of lanes. */
void cells_draw_swatch(const struct text_grid *grid, int x, int y, const struct panel *panel,
                       uint32_t colour);

/* Lightens a curve's colour if it is too dark for a terminal, whose background may be black. */
uint32_t cells_colour(uint32_t colour);
