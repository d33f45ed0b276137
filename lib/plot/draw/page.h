/* Draws the parts of a page where its layout has them. */
#pragma once

#include "plot/layout/layout.h"

/* Fills an empty scene. Merges the buckets of dense traces to the page's columns. */
void page_draw(struct scene *scene, const struct layout *layout);

/* Draws a legend above `box`. */
void page_draw_legend(struct scene *scene, const struct legend *legend, struct box box);
