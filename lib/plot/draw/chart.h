/* A dataset as scenes: title, marks, panels with their legends, and one time axis. The functions
 * here return false, having said why, if the parts do not fit. */
#pragma once

#include "plot/layout/layout.h"

/* layout_place, after whose failure there is nothing to free. */
bool chart_lay_out(struct layout *layout, const struct sheet *sheet);

/* Fills an empty scene with all panels. */
bool chart_draw(struct scene *scene, struct dataset *dataset);

/* Adds to an array a scene for each panel, and one for the blocks. */
bool chart_draw_pages(struct scene **pages, size_t *count, struct dataset *dataset);
