/* The one reader for tools that print JSON: any number of documents, which date lines may part. An
 * object with a key, or one that a vocabulary names as its section, is a row. Names are looked up
 * as "parent/name" first if the tool `nests` them, and {"value": 1} stands for its parent's. */
#pragma once

#include "formats/tables/sample.h"

struct json_tool {
    const struct vocabulary *vocabularies; /* ends in a row of zeros */
    struct quirks quirks;
    bool nests;
    const char *samples;    /* the array that has an object for each, or NULL */
    bool begins_since_boot; /* a document's first sample is the mean since then */
};

/* The families that the names in a line show. */
unsigned json_rows_recognise(const struct json_tool *tool, struct text line);

/* Reads the filter's input to its end. */
void json_rows_read(struct filter *filter, const struct json_tool *tool);

/* Defines the dialect of a tool that needs nothing more. */
#define JSON_DIALECT(tool, name)                                                                   \
    static unsigned recognise_##tool(struct text line)                                             \
    {                                                                                              \
        return json_rows_recognise(&tool##_tool, line);                                            \
    }                                                                                              \
    static void read_##tool(struct filter *filter, struct text sign)                               \
    {                                                                                              \
        (void)sign;                                                                                \
        json_rows_read(filter, &tool##_tool);                                                      \
    }                                                                                              \
    const struct dialect tool##_dialect = {name, recognise_##tool, .read = read_##tool}
