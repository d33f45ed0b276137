/* The lines of a panel as areas, one upon the other. They must have samples at the same times. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/panels.h"

void stack_draw(struct scene *scene, const struct panel *panel, const struct frame *frame);
