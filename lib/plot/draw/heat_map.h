/* A panel's lines as a heat map: a row for each, from the bottom up. */
#pragma once

#include "plot/layout/frame.h"
#include "plot/layout/panels.h"

/* Adds an image to the scene, and returns its pixels. Merges the traces' buckets to its columns. */
struct canvas heat_map_draw(struct scene *scene, const struct panel *panel,
                            const struct frame *frame);

/* The colour of one of `steps` even steps, from 0 for the lowest value up. */
uint32_t heat_map_colour(int step, int steps);

/* A cell shows the mean of its bucket, or a spike that the mean would hide. This is for
 * trace_spike. */
double heat_map_least_spike(const struct trace *trace, const struct frame *frame);

/* Returns, as a new array, the value of each column for lines that share a row, or NaN. It is their
 * highest, so that one busy core of thousands shows. */
double *heat_map_row(struct line *const *lines, size_t count, const struct frame *frame);
