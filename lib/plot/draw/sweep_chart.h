/* A table against one of its columns as a scene: a grid of panels under one legend. */
#pragma once

#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

/* False, and reported, if there is nothing to draw or the parts do not fit. */
bool sweep_chart_draw(struct picture *picture, struct dataset *dataset);

/* For a page that is as wide as its reader's window: a small scene for each panel, unless the
 * request has a size or a title. */
bool sweep_chart_draw_apart(struct picture *picture, struct dataset *dataset);
