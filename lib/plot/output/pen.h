/* libplot, set up so that nothing in the environment changes what it draws. */
#pragma once

#include <stdio.h>

#include <plot.h>

#include "plot/scene/scene.h"

/* libplot calls exit() if malloc() fails. This first checks that there is enough memory for a
 * Plotter, and for PostScript of so many points. */
void pen_expect(size_t points);

/* Opens a Plotter of a libplot type. `size` is its BITMAPSIZE or PAGESIZE, and `paper` its
 * colour. */
plPlotter *pen_open(const char *type, const char *size, const char *paper, FILE *stream);

/* Starts a page. pen_open has started the first. */
void pen_open_page(plPlotter *plotter, const char *type);

/* Finishes the page and deletes the Plotter. */
void pen_close(plPlotter *plotter);

/* Make later paths outlines with no fill, or filled with no outline. */
void pen_stroke_with(plPlotter *plotter, uint32_t colour, double width);
void pen_fill_with(plPlotter *plotter, uint32_t colour);

/* Draws the part of a stroke that goes through the given points. */
void pen_draw_stroke(plPlotter *plotter, const struct shape *stroke, const struct point *points,
                     size_t count);
