/* Draws marks: their lanes, and their shading and boundaries in the panels. */
#pragma once

#include "plot/layout/layout.h"

/* Draws the lanes of a stack with their labels and captions. */
void strips_draw(struct scene *scene, const struct layout *layout, const struct lane_stack *stack);

/* Shades the phases in the background of a panel of curves, unless several runs are overlaid, whose
 * phases differ. */
void strips_shade(struct scene *scene, const struct layout *layout, struct box box);

/* Draws lines where phases that are not shaded start and end. */
void strips_draw_boundaries(struct scene *scene, const struct layout *layout,
                            const struct placed_panel *placed);
