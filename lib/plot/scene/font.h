/* The one typeface, DejaVu Sans, which is built into the program. Each thread loads its own. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include "base/text.h"
#include "plot/scene/scene.h"

/* Glyphs have numbers below this, as in any TrueType font. */
constexpr unsigned FONT_GLYPHS = 65535;

/* Makes this thread load the font again. For libtelemetry, which frees all memory after a call. */
void font_forget(void);

struct text font_file(void);

/* The glyph of a character, or 0 if there is none. */
unsigned font_glyph(uint32_t character);

/* A glyph's width in ems. */
float font_advance(unsigned glyph);

/* Gives one of the glyphs that a glyph is made of. False if it has no more than `index`. */
bool font_part(unsigned glyph, unsigned index, unsigned *part);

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
