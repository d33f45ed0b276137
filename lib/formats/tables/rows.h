/* The one reader for tools that print a header and rows. The lines of a log may have date lines
 * between them, or a stamp each. */
#pragma once

#include "formats/tables/sample.h"
#include "formats/tables/tool.h"

struct rows {
    struct filter *filter;
    const struct tool *tool;
    struct tool_sample *sample;
    const struct header *header, *leader; /* the last, and the first that was wanted */
    size_t since_header;                  /* rows */
    bool is_whole;                        /* a line has shown that the sample has all its rows */
    bool after_banner;                    /* or after a reboot */
    int64_t header_time;                  /* of the first one after a banner */
    void *state;                          /* the tool's own */

    struct names header_lines;
    struct header **headers;      /* by the number of their line */
    char stamp[2 * TEXT_PADDING]; /* the last with which a line began */
    size_t stamp_length;
    struct text fields[ROWS_MOST_FIELDS];
};

/* The families that a line shows, if it is one of the tool's headers. */
unsigned rows_recognise(const struct tool *tool, struct text line);

/* Reads the filter's input to its end. */
void rows_read(struct filter *filter, const struct tool *tool, void *state);

/* Whether the last header is of the table that is read. */
bool rows_wants_table(const struct rows *rows);

/* For a tool whose header is more than a line of names: the rows to come have these, which stay
 * valid. `keys` has the key of each column's values, or nothing for the whole machine. */
void rows_set_header(struct rows *rows, const struct text *names, const struct text *keys,
                     size_t count, char separator);

/* Defines the dialect of a tool that needs nothing more. `family` is its main one. */
#define ROWS_DIALECT(tool, name, family)                                                           \
    static unsigned recognise_##tool(struct text line)                                             \
    {                                                                                              \
        return rows_recognise(&tool##_tool, line);                                                 \
    }                                                                                              \
    static void read_##tool(struct filter *filter, struct text sign)                               \
    {                                                                                              \
        (void)sign;                                                                                \
        rows_read(filter, &tool##_tool, NULL);                                                     \
    }                                                                                              \
    const struct dialect tool##_dialect = {name, recognise_##tool, read_##tool, .main = (family)}
