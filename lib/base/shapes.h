/* A table of line shapes. A line's shape is its text with every digit made the same digit. */
#pragma once

#include "base/text.h"

constexpr int SHAPE_LONGEST = 1024;

/* A line whose shape is in the table, with its newline, and the bytes kept for that shape. */
struct shape_match {
    const char *line;
    void *kept;
};

struct shapes {
    uint32_t *slots; /* a hash table of offsets into the arena */
    unsigned char *arena;
    size_t count, used;
    size_t kept_size;
    bool wide; /* use AVX2; a test may clear this while the table is empty */
};

/* Makes an empty table that keeps `kept_size` bytes for each shape. */
void shapes_open(struct shapes *shapes, size_t kept_size);
void shapes_close(struct shapes *shapes);
void shapes_clear(struct shapes *shapes);

/* Adds the shape of a padded line, which ends in its newline, and keeps a copy of `kept` for it.
 * A full table starts afresh; a line longer than SHAPE_LONGEST is not added. */
void shapes_add(struct shapes *shapes, struct text line, const void *kept);

/* Matches whole, padded lines until one is unknown or `room` have matched, and returns how many
 * did. One more entry is written, whose `line` is where matching stopped. */
size_t shapes_match(const struct shapes *shapes, struct text lines, struct shape_match *matches,
                    size_t room);
