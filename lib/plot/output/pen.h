/* libplot, set up so that nothing in the environment changes what it draws. */
#pragma once

#include <stdio.h>

#include <plot.h>

#include "plot/scene/scene.h"

/* libplot exits if it lacks memory. This makes sure of enough for a Plotter, and for a vector page
 * of so many points. */
void pen_expect(size_t points);

/* Opens a Plotter of a libplot type. `size` is its BITMAPSIZE or PAGESIZE, and `paper` its
 * colour. */
plPlotter *pen_open(const char *type, const char *size, const char *paper, FILE *stream);

/* Finishes the page and deletes the Plotter. */
void pen_close(plPlotter *plotter);

/* Makes later paths filled, with no outline. */
void pen_fill_with(plPlotter *plotter, uint32_t colour);

/* Draws the part of a stroke that goes through the given points. */
void pen_draw_stroke(plPlotter *plotter, const struct shape *stroke, const struct point *points,
                     size_t count);

/* Draws a text shape in the way of one format. */
typedef void text_drawer(plPlotter *plotter, const struct shape *text);

/* Draws scenes of one size, but for their images, as the pages of a vector Plotter, their longer
 * side `inches` long. Texts are left out if `draw_text` is NULL. Returns libplot's output as a new
 * string. */
char *pen_draw_scenes(const struct scene *scenes, size_t count, const char *type, double inches,
                      text_drawer *draw_text);
