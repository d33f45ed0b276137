/* Scenes as the pages of a PDF, which libplot cannot write. Text stays text, in an embedded font.
 */
#pragma once

#include "base/output.h"

void pdf_write(struct output *output, const void *picture);
