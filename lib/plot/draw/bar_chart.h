/* A table with no time as bars: in a scene, or as text for a terminal. */
#pragma once

#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

bool bar_chart_draw(struct picture *picture, struct dataset *dataset);
bool bar_chart_draw_text(struct picture *picture, struct dataset *dataset);
