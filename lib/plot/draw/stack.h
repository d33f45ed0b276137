/* The stacked lines of a panel as areas, one upon the other. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/panels.h"

void stack_draw(struct scene *scene, const struct panel *panel, const struct frame *frame);
