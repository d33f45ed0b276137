/* Writes a series: a header that the first sample fixes, and a row at a time. */
#pragma once

#include "base/number.h"
#include "base/timeline.h"

constexpr int SERIES_MOST_VALUES = 32;

/* The values that a filter can write. Sets of them are bit masks. */
struct series_values {
    const char *const *names;
    unsigned count;
};

struct series_writer {
    struct output *output;
    bool started;
    uint32_t written;                   /* the values in the header */
    uint32_t known;                     /* `written`, and the values reported as left out */
    unsigned count;                     /* how many values are written */
    uint8_t chosen[SERIES_MOST_VALUES]; /* their numbers, in order */
    int64_t prefix_time;                /* a recent row's time, rounded down to 100 s */
    char prefix[16];
    size_t prefix_length;
};

/* Declares which values the rows to come have. The first call writes the header: time, `keys`, the
 * values and `texts`, where each name in `keys` and `texts` comes after a tab. Later calls report
 * values that the header lacks, and fail the input if it has none of them. */
RARE void series_declare(struct series_writer *writer, struct input *input, const char *keys,
                         const struct series_values *values, uint32_t present, const char *texts);

/* Writes the header of a series whose columns never vary, unless it is written already. Each name
 * comes after a tab. */
void series_start(struct series_writer *writer, const char *columns);

/* The slow path of series_begin_row: writes a time, and keeps all but the last two digits of its
 * seconds as `prefix`. */
char *series_put_time_general(struct series_writer *writer, char *to, const struct moment *time);

/* Starts a row with its time, and returns where the rest goes. There is room for all values, and
 * for `text_room` bytes of keys and text. */
static inline char *series_begin_row(struct series_writer *writer, const struct moment *time,
                                     size_t text_room)
{
    char *to =
        output_reserve(writer->output, (size_t)(SERIES_MOST_VALUES + 4) * NUMBER_ROOM + text_room);
    uint64_t rest = (uint64_t)(time->seconds - writer->prefix_time);
    unsigned digits = time->digits;

    if (rest >= 100)
        return series_put_time_general(writer, to, time);
    memcpy(to, writer->prefix, sizeof writer->prefix);
    to = number_put_pair(to + writer->prefix_length, (unsigned)rest);
    *to = '.';
    memcpy(to + 1, time->fraction, sizeof time->fraction);
    return to + digits + (digits > 0);
}

/* Adds a field of padded text. */
static inline char *series_put_text(char *to, struct text text)
{
    *to = '\t';
    return padded_put(to + 1, text);
}

/* Adds a value, as number_put_rounded writes it. */
static inline char *series_put_rounded(char *to, double value, unsigned decimals)
{
    *to = '\t';
    return number_put_rounded(to + 1, value, decimals);
}

/* Adds the first `count` of the header's values. `cells` is indexed by a value's number. */
static inline char *series_put_first_cells(const struct series_writer *writer, char *to,
                                           const char *line, const struct cell *cells,
                                           unsigned count)
{
    for (const uint8_t *value = writer->chosen, *end = value + count; value < end; value++) {
        *to = '\t';
        to = cell_put(to + 1, line, cells[*value]);
    }
    return to;
}

/* Adds all of the header's values. */
static inline char *series_put_cells(const struct series_writer *writer, char *to, const char *line,
                                     const struct cell *cells)
{
    return series_put_first_cells(writer, to, line, cells, writer->count);
}

static inline void series_end_row(struct series_writer *writer, char *to)
{
    *to = '\n';
    writer->output->at = to + 1;
}
