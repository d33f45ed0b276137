/* A scene as PNG. libplot draws the strokes; other shapes are painted straight into the pixels. */
#pragma once

#include "base/output.h"
#include "plot/scene/scene.h"

void png_write(struct output *output, const void *picture);
/* A `dpi` of 0 gives the file no resolution. */
void png_encode(struct output *output, const struct canvas *canvas, double dpi);
