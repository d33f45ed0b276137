/* Paints the marks of a lane, for pixels and for terminal cells. */
#pragma once

#include "plot/layout/lanes.h"

constexpr int STEP_PALE = 0xe3e4e6;
constexpr int STEP_DARK = 0xb8babe;

/* Chooses how many steps make a box: one if steps are mostly `least` columns wide, else a round
 * number that makes boxes `wide` or wider. */
void spans_group_steps(struct lane *lane, double least, double wide);

/* Paints a lane over all of a canvas. Where several marks share a column, each name has the share
 * of the height that it has of the time. */
void spans_paint(const struct lane *lane, const struct canvas *canvas, int grain);
