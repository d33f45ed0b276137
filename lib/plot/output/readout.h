/* What the cursor of an HTML picture reads off, as hidden elements; cursor.js says how. */
#pragma once

#include "base/output.h"
#include "plot/layout/layout.h"

/* The page must have been drawn. */
void readout_write(struct output *output, const struct layout *layout);

/* Writes any text as that of an element, in ASCII, so that it needs no word on the page's
 * encoding. */
void readout_write_text(struct output *output, const char *text);
