/* A scene at another resolution. */
#pragma once

#include "plot/scene/scene.h"

/* Stretches all shapes, their lines and their text, so that the scene has that many pixels. */
void scene_resize(struct scene *scene, int width, int height);
