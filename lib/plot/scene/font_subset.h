/* The font's file with only some of its glyphs, for a PDF to hold. */
#pragma once

#include "base/text.h"
#include "plot/scene/font.h"

/* Returns, in a new allocation, a TrueType file with the glyphs whose entry is not 0. The others
 * keep their places, filled with zeros, which compress to nothing. */
struct text font_subset(const uint32_t used[FONT_GLYPHS]);
