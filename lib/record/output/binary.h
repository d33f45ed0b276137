/* Tells text from binary data by its share of control characters, so a stray NUL is text. */
#pragma once

#include "base/text.h"

/* Takes the text with which `rest` starts. What is left, if any, starts with binary data. */
struct text binary_take_text(struct text *rest);

/* Removes the binary data at the start of `rest`, which follows other binary data. */
void binary_skip_data(struct text *rest);
