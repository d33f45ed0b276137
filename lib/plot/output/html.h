/* A picture as a fragment of HTML: SVG, the values under the cursor, and its style and script. */
#pragma once

#include "base/output.h"
#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

bool html_draw(struct picture *picture, struct dataset *dataset);

/* Writes a picture of one scene as a fragment with no cursor. */
void html_write(struct output *output, const void *picture);
