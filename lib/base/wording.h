/* Tells lines of one kind from those of another: "step 7, loss 0.3" has the wording of "step 18,
 * loss 0.25", and not that of "Saving". */
#pragma once

#include "base/word.h"

/* A hash of the letters near the start of a padded line, whose high bits are the best. It is their
 * sum, which numbers of any width leave as it is. The "e" is left out, as 1e-3 has one. */
static inline uint32_t wording_of(struct text line)
{
    typedef uint16_t pairs __attribute__((vector_size(16)));
    constexpr int MOST_BYTES = 128;
    size_t length = line.length < MOST_BYTES ? line.length : MOST_BYTES;
    pairs sums = {0};
    uint32_t sum = 1;

    for (size_t at = 0; at < length; at += 16) {
        bytes16 bytes = bytes16_load(line.at + at) &
                        bytes16_load(leading_ones(length - at < 16 ? length - at : 16));
        pairs letters = (pairs)(bytes & (bytes16)((bytes16)((bytes | 0x20) - 'a') < 26) &
                                (bytes16)(bytes != 'e'));

        sums += (letters & 0xff) + (letters >> 8);
    }
    for (int i = 0; i < 8; i++)
        sum += sums[i];
    return sum * 2654435761U; /* Knuth's multiplier */
}
