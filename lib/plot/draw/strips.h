/* Draws marks: their lanes, and what panels show of them. */
#pragma once

#include "plot/layout/layout.h"

/* Draws the lanes of a stack with their labels and captions. */
void strips_draw(struct scene *scene, const struct layout *layout, const struct lane_stack *stack);

/* Shades the phases, as the ground of a panel of curves. Where several runs are overlaid there is
 * no one phase at a time, and nothing is shaded. */
void strips_shade(struct scene *scene, const struct layout *layout, struct box box);

/* Draws lines where phases that are not shaded start and end. */
void strips_draw_boundaries(struct scene *scene, const struct layout *layout,
                            const struct placed_panel *placed);
