/* For lines that are taken apart from their end, because what comes first may have blanks. */
#pragma once

#include "base/text.h"

/* Takes the last blank-separated word off `rest`, which is left trimmed. */
static inline struct text text_last_word(struct text *rest)
{
    *rest = text_trim(*rest);
    const char *end = text_end(*rest);

    while (rest->length && !is_blank(rest->at[rest->length - 1]))
        rest->length--;
    struct text word = text_between(text_end(*rest), end);

    *rest = text_trim(*rest);
    return word;
}
