/* A scene as Encapsulated PostScript, or several as a document, centred on letter or A4 pages.
 * libplot draws them, with text as the outlines of its glyphs. It has no images, so those are
 * inserted at the start of its pages. */
#pragma once

#include "base/output.h"
#include "plot/scene/scene.h"

void postscript_write(struct output *output, const void *picture);
