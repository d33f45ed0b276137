/* A panel's lines as a heat map: a row for each, from the bottom up. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/panels.h"

/* Merges the buckets of the traces as it goes. */
void heat_map_draw(struct scene *scene, const struct panel *panel, const struct frame *frame);

/* Fills a box with the colours from the lowest value to the highest. */
void heat_map_draw_scale(struct scene *scene, struct box box);

/* How far a value must stand out of a trace to be shown in place of its cell's mean. */
double heat_map_least_spike(const struct trace *trace, const struct frame *frame);

/* The value that the cell of a bucket shows. */
double heat_map_value(const struct trace *trace, size_t index, double least_spike);
