/* Pictures as fragments of HTML. A fragment has a <figure> of SVG for each of its parts, which
 * explore.js makes into plots that can be zoomed, and then its style and scripts. */
#pragma once

#include "base/output.h"
#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

bool html_draw(struct picture *picture, struct dataset *dataset);

/* Writes scenes that have no time axis, and so can only be looked at and saved. */
void html_write(struct output *output, const void *picture);
