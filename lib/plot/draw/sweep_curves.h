/* The curves in one panel of a sweep: means, whiskers, the lines between them, and ideals. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/sweep.h"

/* The x of a place on the axis. */
float sweep_curves_x(const struct sweep *sweep, struct box box, double place);

/* The label of an ideal may take a line of text above the frame. */
void sweep_curves_draw(struct scene *scene, const struct sweep *sweep, size_t panel,
                       const struct frame *frame);
