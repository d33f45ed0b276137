/* A dataset as scenes: title, marks, panels with their legends, and one time axis. The functions
 * here return false, having said why, if the parts do not fit. */
#pragma once

#include "plot/layout/layout.h"

/* Calls layout_place. After a failure there is nothing to free. */
bool chart_lay_out(struct layout *layout, const struct sheet *sheet);

/* Draws one scene with all panels. */
bool chart_draw(struct picture *picture, struct dataset *dataset);

/* Draws a scene for each panel, and one for the blocks. */
bool chart_draw_pages(struct picture *picture, struct dataset *dataset);
