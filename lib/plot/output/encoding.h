/* Bytes as the picture formats hold them. */
#pragma once

#include "base/output.h"

/* Returns a zlib stream of the bytes, in a new allocation. */
struct text encoding_deflate(struct text bytes);

void encoding_write_base64(struct output *output, struct text bytes);
