/* Tells what a file is by its first lines, which stay unread. */
#pragma once

#include "formats/dialect.h"

struct content {
    enum { CONTENT_UNKNOWN, CONTENT_EMPTY, CONTENT_SERIES, CONTENT_LOG } type;
    const struct dialect *dialect; /* of a log */
    enum family family;            /* the first that the log has */
};

/* A table with no time counts as a series, and a file of only stamps and comments as empty. */
struct content detect_content(struct input *input);

/* Fails an input that is empty or unknown, with the best reason there is. */
void detect_refuse(struct input *input);

/* Looks for a line that shows a dialect of the filter's family, and marks the lines before it as
 * preamble. If there is none, it fails the input with the best reason there is. */
const struct dialect *detect_dialect(struct input *input, const struct filter_settings *settings,
                                     struct text *sign);
