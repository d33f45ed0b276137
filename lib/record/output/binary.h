/* Tells text from binary data, by how many of its bytes are control characters that text does not
 * have. A stray NUL leaves text text. */
#pragma once

#include "base/text.h"

/* Takes the text with which `rest` starts. What is left, if any, starts with binary data. */
struct text binary_take_text(struct text *rest);

/* Takes the binary data off the start of what has followed some. */
void binary_skip_data(struct text *rest);
