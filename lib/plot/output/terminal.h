/* A picture as text for a terminal. */
#pragma once

#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

bool terminal_draw(struct picture *picture, struct dataset *dataset);
