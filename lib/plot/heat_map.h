/* A panel's lines as a heat map: a row for each, from the bottom up. */
#pragma once

#include "plot/frame.h"
#include "plot/panels.h"

/* Merges the buckets of the traces as it goes. */
void heat_map_draw(struct scene *scene, const struct panel *panel, const struct frame *frame);

/* Fills a box with the colours from the lowest value to the highest. */
void heat_map_draw_scale(struct scene *scene, struct box box);
