/* Tells lines of one kind from those of another: "step 7, loss 0.3" has the wording of "step 8,
 * loss 0.25", and not that of "Saving". */
#pragma once

#include "base/text.h"

/* A hash of the first letters of a line, whose high bits are the best. */
static inline uint32_t wording_of(struct text line)
{
    enum { MOST_BYTES = 96, MOST_LETTERS = 24 };
    uint32_t hash = 1;

    for (size_t i = 0, letters = 0; i < line.length && i < MOST_BYTES && letters < MOST_LETTERS;
         i++) {
        /* The "e" of 1e-3 is none. */
        if (is_letter(line.at[i]) && !(i && is_digit(line.at[i - 1]))) {
            hash = hash * 33 + (unsigned char)line.at[i];
            letters++;
        }
    }
    return hash * 2654435761U; /* Knuth's multiplier */
}
