/* A panel's lines as curves: through every sample, or where those are denser than the pixels, a
 * band from least to greatest with the mean in it. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/panels.h"

/* Draws the lines from `first` on. Merges the buckets of dense traces to the frame's columns. */
void curves_draw(struct scene *scene, const struct panel *panel, const struct frame *frame,
                 size_t first);
