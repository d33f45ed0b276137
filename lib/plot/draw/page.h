/* Draws the parts of a page where its layout has them. */
#pragma once

#include "plot/layout/layout.h"

/* Fills an empty scene. Merges the buckets of dense traces to the page's columns. */
void page_draw(struct scene *scene, const struct layout *layout);

/* Its parts: the title and the strips; a panel; the blocks and the title of the time axis. */
void page_draw_head(struct scene *scene, const struct layout *layout);
void page_draw_panel(struct scene *scene, const struct layout *layout,
                     const struct placed_panel *placed);
void page_draw_foot(struct scene *scene, const struct layout *layout);

/* Draws the labels of the time axis, which take TIMES_HEIGHT below `bottom`. */
void page_draw_times(struct scene *scene, const struct layout *layout, int bottom);

constexpr int TIMES_HEIGHT = 2 * TICK + 4 + SMALL_SIZE;

/* Draws a legend above `box`. */
void page_draw_legend(struct scene *scene, const struct legend *legend, struct box box);

/* Draws a value axis with its grid lines, and its label in the margin that starts at `left`. */
void page_draw_values(struct scene *scene, const struct frame *frame, const struct ticks *values,
                      const char *label, int left);

void page_draw_border(struct scene *scene, struct box box);

/* Draws a title in the middle of the top of a scene. */
void page_draw_title(struct scene *scene, const char *title);
