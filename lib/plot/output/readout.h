/* The values for the cursor of an HTML picture, as the hidden elements that cursor.js reads. */
#pragma once

#include "base/output.h"
#include "plot/layout/layout.h"

/* Call page_draw first, which merges the buckets that this reads. */
void readout_write(struct output *output, const struct layout *layout);

/* Writes any text as an element's content, in ASCII, so the page's encoding does not matter. */
void readout_write_text(struct output *output, const char *text);
