/* Looks through the first lines of a log, which stay unread, for the tools that wrote them. */
#pragma once

#include "formats/sieve.h"

/* What the lines of one dialect have shown. */
struct sighting {
    const struct dialect *dialect;
    unsigned families;
    enum family first;
};

struct survey {
    struct sighting sightings[SIEVE_MOST_TOOLS]; /* in their order */
    size_t count;
    unsigned families; /* of them all */
    bool has_date_lines;
};

/* Returns the dialect that a line shows, or NULL. If that is only so without a prefix, which is
 * looked for up to some line `number`, the input is set to take that off. `offset` is just past the
 * line, and the line is not valid afterwards if there is a dialect. */
const struct dialect *survey_line(struct input *input, size_t offset, long number, struct text line,
                                  unsigned *families);

/* A live log is waited for until it shows a table, if it `needs_one`, and then for a moment. */
void survey_take(struct survey *survey, struct input *input, bool needs_one);

/* The sighting of the dialect that has a family, or may yet have it; or NULL. */
const struct sighting *survey_find(const struct survey *survey, enum family family);

/* The family that is read unless another is asked for; 0 if there is none. */
enum family survey_main(const struct survey *survey);
