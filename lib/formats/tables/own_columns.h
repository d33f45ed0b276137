/* What the columns of someone's own table are, by its header and its first rows. */
#pragma once

#include "base/input.h"
#include "formats/tables/measures.h"
#include "series/reader.h"

/* How many lines may stand above a header. */
constexpr int MOST_TITLE_LINES = 40;

struct own_column {
    enum { OWN_UNUSED, OWN_UNREADABLE, OWN_TIME, OWN_DATE, OWN_TEXT, OWN_VALUE } role;
    char *name;                    /* in the series */
    const struct measure *measure; /* of a number with no unit beside it; or NULL */
    double factor;                 /* of such a number, for the series or to seconds */
};

struct own_columns {
    struct own_column all[SERIES_MOST_COLUMNS];
    size_t count, time, date; /* the last two are `count` if there is none */
    char separator, decimal_mark;
    bool is_elapsed;        /* the time is a number, from the start */
    bool starts_with_stamp; /* which has the separator in it */
    bool has_row_of_units, has_serial_days;
    bool has_bare_clock; /* 100059 is a time of day */
    int day_first;       /* 1 or 0 if a date such as 02/01/27 has shown it; else -1 */
    char zone[8];        /* that the header names, or "" */
    bool is_plain;       /* the reader of series makes the same of it */
};

/* Looks at the rows from `offset` on, under a header that is no line of the input. `decimal_mark`
 * may be 0. False, with nothing to free, unless they have a time and a value. */
bool own_columns_find(struct own_columns *columns, struct input *input, size_t offset,
                      struct text header, char decimal_mark);

/* Stores the fields of a row. Returns how many it has, without empty ones beyond the header's. */
size_t own_columns_split(const struct own_columns *columns, struct text line, struct text *fields);

/* Whether a line is blank, a ruler or a comment. */
static inline bool own_line_is_aside(struct text line)
{
    return strspn(line.at, "-=|,;\" \t") >= line.length || *line.at == '#';
}

void own_columns_free(struct own_columns *columns);
