/* A tool's header, and what each field of the rows under it feeds. */
#pragma once

#include "formats/tables/tool.h"

struct feed_of_field {
    struct binding binding;
    size_t field;
    struct text key; /* of the row that it feeds, if that is not the line's */
};

/* The places of fields are `count` if there is no such field. */
struct header {
    unsigned families;
    char separator;
    size_t count, key, name, time, host;
    size_t feed_count; /* 0 unless it is of the family that is read */
    struct feed_of_field feeds[];
};

/* Splits a line as a header. Returns how many names it has, or 0 if it can be none of the tool's.
 */
size_t header_split(const struct tool *tool, struct text line, struct text *names, char *separator);

/* The vocabulary that the names are of, or NULL. */
const struct vocabulary *header_vocabulary(const struct tool *tool, const struct text *names,
                                           size_t count);

/* Returns a new header. `keys` has the key of each column's values, or is NULL. */
struct header *header_bind(const struct tool *tool, enum family family, const struct text *names,
                           const struct text *keys, size_t count);
