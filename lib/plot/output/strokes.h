/* Draws smooth strokes on a canvas with libplot, which has no antialiasing of its own. */
#pragma once

#include "plot/scene/scene.h"

/* Draws `count` shapes, which are all strokes. */
void strokes_draw(const struct canvas *canvas, const struct shape *strokes, size_t count);
