/* The fixtures that support/dialects.sh has listed in DIALECT_LOGS, and their families. */
#pragma once

#include <fcntl.h>

#include "formats/detect.h"
#include "unit.h"

typedef void log_visitor(const char *name, struct text log, unsigned families);

#define FAMILIES_OF_LINE(name) | name##_dialect.recognise(line)

/* Returns the families of all dialects that the lines of a log show. */
static inline unsigned families_in(struct text log)
{
    struct input input;
    struct text line;
    size_t offset = 0;

    input_attach(&input, file_of(log), "input");
    unsigned all = detect_content(&input).families;

    while (input_peek(&input, &offset, &line, INPUT_FOREVER))
        all |= line.length ? 0 DIALECTS(FAMILIES_OF_LINE) : 0;
    input_close(&input);
    return all & FAMILIES;
}

/* Returns how many logs there are. */
static inline int for_each_dialect_log(log_visitor *visit)
{
    const char *names = getenv("DIALECT_LOGS");
    struct text rest = text_of(names ? names : ""), name;
    int count = 0;

    for (; text_split(&rest, '\n', &name) && name.length; count++) {
        char *path = memory_format("%s/%.*s", getenv("FIXTURES"), (int)name.length, name.at);
        int descriptor = open(path, O_RDONLY);

        CHECK(descriptor >= 0, "%s", path);
        char *log = content_of(descriptor);
        unsigned families = families_in(text_of(log));

        CHECK(families, "%s shows a dialect", path);
        visit(path, text_of(log), families);
        free(log);
        free(path);
    }
    return count;
}
