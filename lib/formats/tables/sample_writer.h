/* Writes a tool's sample as its family's series has it. */
#pragma once

#include "formats/tables/row.h"

/* Unless it `is_whole`, it may lack rows, and has no total. */
void sample_write(struct tool_sample *sample, bool is_whole);
