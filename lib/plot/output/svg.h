/* A scene as SVG, with its shapes as relative paths: libplot's SVG is several times the size. */
#pragma once

#include "base/output.h"
#include "plot/scene/scene.h"

typedef void text_escaper(struct output *output, const char *text);

void svg_write(struct output *output, const void *picture);

/* Writes the content of an <svg> element: the images, then the paths, then a text on each line. */
void svg_write_shapes(struct output *output, const struct scene *scene, text_escaper *escape);
