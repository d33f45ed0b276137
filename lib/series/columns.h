/* What the name of a series' column says about it, and how text is kept in a column. */
#pragma once

#include <stdio.h>

#include "base/word.h"
#include "series/metrics.h"

/* The unit in which a name ends, or NULL. */
const struct unit *column_unit(struct text name);

/* The row of that subject, or the last row, which has no name. */
const struct subject *subject_named(const char *name);

/* Whether the name is that of one of the documented keys. */
bool column_is_key(struct text name);

/* The characters that have a letter of their own after the backslash, and those letters. */
static const char column_named[] = "\\\t\n\r", column_letters[] = "\\tnr";

/* Writes text as a series holds it, in up to four times its length and a byte. Returns the end. */
static inline char *column_put_escaped(char *to, struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.at[i];
        const char *name = c && (c < ' ' || c == '\\') ? strchr(column_named, c) : NULL;

        if (name)
            to += sprintf(to, "\\%c", column_letters[name - column_named]);
        else if (c < ' ' || c == 0x7f || (i == 0 && c <= '@' && strchr("\"'=+-@ ", c)))
            to += sprintf(to, "\\x%02x", c);
        else
            *to++ = (char)c;
    }
    return to;
}

/* The same for padded text, which mostly needs no change. It may write 16 bytes more. */
static inline char *column_put_padded(char *to, struct text text)
{
    bytes16 bytes = bytes16_load(text.at);
    size_t plain = bytes16_first((bytes16)(bytes - ' ' > '~' - ' ') | (bytes16)(bytes == '\\'));

    if (plain < text.length || !(is_digit(*text.at) || is_letter(*text.at)))
        return column_put_escaped(to, text);
    return padded_put(to, text);
}

/* Returns text as a series holds it, padded, in a new string. */
char *column_escape(struct text text);

/* The same with "#2" and so on after it, for all but the first of several with one name. */
char *column_escape_numbered(struct text text, unsigned order);

/* Undoes column_escape, in a new string. */
char *column_unescape(struct text text);

/* Returns a name in words, as a new string: "sm_clock_mhz" is "sm clock". */
char *column_words(const char *name);

/* Likewise, or its title if it has one. */
char *column_title(const char *name);

/* What the table says of a column of a subject, which may be NULL; else what its unit does. */
struct column_group column_group_of(const char *subject, struct text name);
