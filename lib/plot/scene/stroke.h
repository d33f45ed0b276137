/* Lines that are dashed, or cut off above and below. Both are done by breaking a stroke into
 * pieces, so that no output format needs to know of them. */
#pragma once

#include "plot/scene/scene.h"

/* The lengths of dashes and gaps in turn, in pixels, up to a 0. The first of the patterns is solid.
 */
const float *stroke_pattern(size_t number);

/* Adds the parts of a stroke that lie between `top` and `bottom`, in a pattern or, for NULL, solid.
 * The points stay the caller's. */
void stroke_add(struct scene *scene, const struct shape *stroke, const float *pattern, float top,
                float bottom);
