/* The parts of SVG that libplot cannot write, for a file of it and for one of HTML. */
#pragma once

#include "base/output.h"
#include "plot/scene/scene.h"

typedef void text_escaper(struct output *output, const char *text);

void svg_write_images(struct output *output, const struct scene *scene);
void svg_write_texts(struct output *output, const struct scene *scene, text_escaper *escape);
