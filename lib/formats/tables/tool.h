/* A tool that prints a header and rows: its names for the columns, and a few habits. */
#pragma once

#include "base/fields.h"
#include "formats/tables/row.h"

struct rows;

struct tool {
    const char *hint;                      /* a text that every header has, or NULL */
    const struct vocabulary *vocabularies; /* ends in a row of zeros */
    struct quirks quirks;

    /* The columns of the time, the best first, and of the host; or NULL. An empty name stands for a
     * last column that is not known. A time that is a small number counts from the start. */
    const char *time, *host;
    const char *title;      /* stands before the names of a header, and is none of them; or NULL */
    int interval;           /* seconds between samples with no stamps, if that is not 1 */
    bool begins_since_boot; /* its first sample is the mean since then */
    bool starts_with_time;  /* each line does, and no column is named for it */
    bool heads_samples;     /* a header begins each sample */
    bool omits_fields;      /* a row may stop early */
    bool has_gaps_in_header, has_gaps_in_rows; /* single blanks do not separate */
    const char *row_prefix;                    /* other lines are no rows; or NULL */

    /* Is offered each line that is no row of the wanted table. Returns whether it has dealt with
     * it. Or NULL. */
    bool (*take_aside)(struct rows *rows, struct text line);
    /* Sees the fields of each row before it is taken, and may shorten them. Or NULL. */
    void (*see_row)(struct rows *rows, struct text *fields, size_t count);
};

constexpr int ROWS_MOST_FIELDS = 2048;
