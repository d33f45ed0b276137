/* Reads a series, a row at a time. Tabs separate the columns; commas or semicolons do as well, for
 * a series that a spreadsheet has saved again. */
#pragma once

#include <math.h>

#include "base/layouts.h"
#include "base/names.h"
#include "base/number.h"
#include "base/period.h"
#include "base/timeline.h"
#include "series/facts.h"
#include "series/metrics.h"

constexpr int SERIES_MOST_COLUMNS = 256;

enum column_kind { COLUMN_TIME, COLUMN_KEY, COLUMN_VALUE, COLUMN_TEXT };

struct series_column {
    char *name;
    enum column_kind kind;
    enum sample sample;
    double least, most;
    long rejected_line; /* the last with an impossible value, as several consumers may ask */
};

/* A value has a decoder; a key or a text is a span. */
union series_field {
    struct decoder value;
    struct span span;
};

/* Keys that all rows of a series share, and that are not among its columns. */
enum origin_key { ORIGIN_HOST, ORIGIN_RANK, ORIGIN_OWNER, ORIGIN_KEYS };

extern const char *const origin_key_names[ORIGIN_KEYS];

/* What a folder tells of one of its series. Texts are NULL where it does not. */
struct origin {
    const char *name; /* the file's, and in a run that of its series: "memory" */
    const char *keys[ORIGIN_KEYS];
    const struct facts *facts; /* of the machine; NULL if the series is in no folder */
    bool is_known;             /* the panels of its subject have all that matters of it */
};

struct series_reader {
    struct series_column *columns;
    size_t count;
    const struct subject *subject; /* or NULL */
    struct origin origin;
    struct period bounds; /* a whole second that is less than one outside is moved to them */

    /* The current row. */
    int64_t time; /* Unix time in microseconds */
    const char *line;
    const union series_field *fields;

    void (*on_row)(void *context); /* or NULL; see series/listener.h */
    void *row_context;

    struct input *input;
    bool takes_any; /* see series_read_any_table */
    char separator;
    size_t time_column;
    struct layouts layouts;
    struct timeline timeline;
};

/* Whether a line is the header of a series. */
bool series_is_header(struct text line);

/* Whether a header has a name that ends in one of our units. */
bool series_names_a_unit(struct text line);

/* Whether it is a header as our filters write it. */
static inline bool series_is_ours(struct text line)
{
    return text_starts(line, "time\t") && series_names_a_unit(line);
}

/* Whether it is that of a table with no time: words, of which one ends in a unit. */
bool series_is_table_header(struct text line);

typedef void series_consumer(struct series_reader *reader, void *context);

/* Reads the header, or fails the input, and lets `consume` read the rows. `own_keys` names further
 * key columns. A table with no time is taken too; its rows all have the time 0. */
void series_read(struct input *input, char *const *own_keys, size_t key_count,
                 series_consumer *consume, void *context);

/* Likewise for a path. False, and reported, if the input has failed. */
bool series_read_file(const char *path, series_consumer *consume, void *context);

/* Reads whatever has a header as a table with no time, in which "time" is a column like any other.
 * A word among the numbers of a column with no unit is a missing value, and no damage. */
void series_read_any_table(struct input *input, series_consumer *consume, void *context);

/* Fails such a table, and returns false then. */
bool series_require_time(const struct series_reader *reader);

static inline bool series_is_table(const struct series_reader *reader)
{
    return reader->time_column == reader->count;
}

/* The number of the column of that name, or `count`. */
size_t series_find(const struct series_reader *reader, struct text name);

/* Likewise for each of some blank-separated names. */
void series_find_each(const struct series_reader *reader, const char *names, size_t *places);

/* Moves to the next valid row. False at the end. */
bool series_next(struct series_reader *reader);

/* Reports an impossible value, and returns NaN. */
RARE double series_reject(const struct series_reader *reader, size_t column, double value);

static inline double series_value(const struct series_reader *reader, size_t column)
{
    const struct series_column *known = &reader->columns[column];
    double value = decoder_value(reader->line, &reader->fields[column].value);

    return value > known->most || value < known->least ? series_reject(reader, column, value)
                                                       : value;
}

/* Likewise for a result of series_find, which may be no column of values. */
static inline double series_value_or_nan(const struct series_reader *reader, size_t column)
{
    return column < reader->count && reader->columns[column].kind == COLUMN_VALUE
               ? series_value(reader, column)
               : NAN;
}

/* A key or a text of the current row, padded and still escaped. */
static inline struct text series_text(const struct series_reader *reader, size_t column)
{
    return text_at(reader->line, reader->fields[column].span);
}

/* The rest is shared by reader.c and column_kinds.c only. */

/* Stores up to SERIES_MOST_COLUMNS fields, and counts all but empty ones after the last column. */
size_t series_split(const struct series_reader *reader, struct text line, struct text *fields);

bool series_repeats_header(const struct series_reader *reader, const struct text *names,
                           size_t count);

/* Finds the subject, and the kind and range of each column. It peeks at rows, but takes none. */
void series_classify_columns(struct series_reader *reader, char *const *own_keys, size_t key_count);
