/* Tells what a file is by its first lines, which stay unread. */
#pragma once

#include "formats/dialect.h"

struct content {
    enum { CONTENT_UNKNOWN, CONTENT_EMPTY, CONTENT_SERIES, CONTENT_LOG } type;
    const struct dialect *dialect; /* of a log */
    enum family family;            /* its main table */
    unsigned families;             /* all that its first lines show */
};

/* A table with no time counts as a series, and a file of only stamps and comments as empty. */
struct content detect_content(struct input *input);

/* Fails an input that is empty or unknown, with the best reason there is. */
void detect_refuse(struct input *input);

/* Finds the dialect in which the filter's input has its family, and sets both up for that. `sign`
 * gets a copy of its first line, to be freed. If there is none, it fails the input with the best
 * reason there is. */
const struct dialect *detect_dialect(struct filter *filter, struct text *sign);

/* Fails a log that lacks the filter's family, and says what does read it. */
void detect_redirect(struct filter *filter, const struct dialect *dialect, enum family main);
