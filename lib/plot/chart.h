/* Lays a dataset out as a picture: title, panels with their legends, and one time axis. */
#pragma once

#include "plot/dataset.h"
#include "plot/scene.h"

/* Fills an empty scene. False, and reported, if the panels do not fit. */
bool chart_draw(struct scene *scene, struct dataset *dataset);
