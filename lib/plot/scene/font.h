/* The one typeface, DejaVu Sans, which is built into the program. Each thread loads its own. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include "plot/scene/scene.h"

/* Makes this thread load the font again. For libtelemetry, which frees all memory after a call. */
void font_forget(void);

/* The width in pixels of any text at a size. */
float font_width(const char *text, float size);

/* Adds a text shape, from any bytes. If it is wider than `room` pixels it loses its middle, as
 * names differ most at their ends. */
struct shape *font_add_text(struct scene *scene, const char *text, float size, struct point at,
                            enum anchor anchor, float room);

/* Gets a glyph's outline, in 64ths of a pixel with y upwards, relative to the pixel `x`, `y`. */
typedef void glyph_drawer(FT_GlyphSlot glyph, int x, int y, void *context);

/* Calls `draw` for each glyph of a text shape. */
void font_draw(const struct shape *text, glyph_drawer *draw, void *context);
