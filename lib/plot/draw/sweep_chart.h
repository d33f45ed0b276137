/* A table against one of its columns as a scene: a grid of panels under one legend. */
#pragma once

#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

/* False, and reported, if there is nothing to draw or the parts do not fit. */
bool sweep_chart_draw(struct picture *picture, struct dataset *dataset);
