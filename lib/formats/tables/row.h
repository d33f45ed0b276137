/* The sample under way in a tool's log: a row for each key, which any number of lines fill. */
#pragma once

#include "formats/filter.h"
#include "formats/memory/sar_memory.h"
#include "formats/tables/vocabulary.h"
#include "series/metrics.h"

struct row {
    struct span key, name; /* in the sample's text, as the cells are */
    uint32_t slot;
    uint32_t named;  /* a bit for each column that a line has had, if only as a placeholder */
    uint32_t known;  /* and for each that has a value */
    uint32_t scaled; /* whose value is a number, and not a cell */
    uint8_t ranks[SERIES_MOST_VALUES];
    union {
        struct cell cell;
        double number;
    } values[SERIES_MOST_VALUES];
};

struct tool_sample;

/* What is particular to a tool's values. */
struct quirks {
    bool has_si_sizes; /* kB is 1000 bytes */
    /* Works out some of a row's values from others, before it is written. Or NULL. */
    void (*complete)(struct tool_sample *sample, struct row *row);
};

struct tool_sample {
    struct filter *filter;
    const struct family_kind *kind;
    struct quirks quirks;
    char decimal_mark; /* as numeral_parse takes it; ' ' where no tool groups thousands */

    struct column_group ranges[SERIES_MOST_VALUES];
    uint8_t safe_digits[SERIES_MOST_VALUES]; /* no number of so many is above its range */
    struct series_values columns;
    uint32_t declared;
    uint32_t shares, times; /* the columns in percent, and in milliseconds */

    struct moment time;
    bool is_open, has_time;
    bool is_since_boot, next_is_since_boot; /* its means are those since the machine started */
    bool has_damage;
    struct row *rows;
    size_t count, room, previous_count;
    uint32_t *slots; /* a hash table of rows by their keys */
    struct output text;

    double memo[2]; /* for a tool's own use; NaN at first */
    struct sar_memory sar;
    struct names devices;
    uint8_t layers[1 << 14]; /* of those, as 1 + enum layer; or 0 */
    bool has_dropped;        /* means since boot */
};

/* Returns the row of a padded key, which is added if it is new; with no key, that of the whole
 * machine. It is valid until the next call. NULL if the family has no such key. */
struct row *sample_row(struct tool_sample *sample, struct text key);

/* Whether a field is a number, perhaps with a unit, or a placeholder. */
bool sample_is_value(struct text field);

/* Keeps a padded text until the sample ends. */
static inline struct span sample_keep(struct tool_sample *sample, struct text text)
{
    char *to = output_reserve(&sample->text, text.length + TEXT_PADDING);

    sample->text.at = padded_put(to, text);
    return (struct span){(uint32_t)(to - sample->text.buffer), (uint32_t)text.length};
}

/* The slow path of row_take. `cell` is that of the field if it is a plain number. */
void row_take_general(struct tool_sample *sample, struct row *row, const struct binding *binding,
                      struct text field, struct cell cell);

/* Takes a padded field. What is no value, or an impossible one, is reported and costs its cell. */
static inline void row_take(struct tool_sample *sample, struct row *row,
                            const struct binding *binding, struct text field)
{
    unsigned column = binding->column;
    uint32_t bit = 1U << column;
    struct cell cell = cell_of_plain(field);

    if (!cell.form || binding->part || binding->unit != 1 || cell.decimals == 3 ||
        row->named & bit || cell.point > sample->safe_digits[column]) {
        row_take_general(sample, row, binding, field, cell);
        return;
    }
    cell.at = sample_keep(sample, field).at;
    row->values[column].cell = cell;
    row->ranks[column] = binding->rank;
    row->named |= bit;
    row->known |= bit;
}

void row_take_name(struct tool_sample *sample, struct row *row, struct text name);

/* A row's value by the name of its column; NaN if it has none, or the family no such column. */
double row_get(const struct tool_sample *sample, const struct row *row, const char *column);

/* Sets such a value, or with NaN takes it away. */
void row_set(struct tool_sample *sample, struct row *row, const char *column, double value);

static inline double row_value(const struct tool_sample *sample, const struct row *row,
                               unsigned column)
{
    if (!(row->known >> column & 1))
        return NAN;
    return row->scaled >> column & 1 ? row->values[column].number
                                     : cell_value(sample->text.buffer, row->values[column].cell);
}

static inline void row_set_value(struct row *row, unsigned column, double value)
{
    uint32_t bit = 1U << column;

    row->named |= bit;
    row->scaled |= bit;
    row->known = isnan(value) ? row->known & ~bit : row->known | bit;
    row->values[column].number = value;
}
