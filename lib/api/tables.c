#include "api/tables.h"

#include <math.h>

#include "base/memory.h"
#include "series/columns.h"

/* Rows that have the same text share one copy. */
static const char *keep_text(struct names *kept, struct text text)
{
    char *plain = memchr(text.at, '\\', text.length) ? column_unescape(text) : NULL;
    size_t number = names_number(kept, plain ? text_of(plain) : text);

    /* In libtelemetry even free(NULL) searches the allocation tracker. */
    if (plain)
        free(plain);
    return kept->texts[number].at;
}

static void start_column(struct telemetry_column *column, const struct series_column *source)
{
    column->name = text_copy(text_of(source->name));
    column->is_key = source->kind == COLUMN_KEY;
    if (source->kind == COLUMN_TIME || source->kind == COLUMN_VALUE)
        column->numbers = memory_new(1, sizeof(double));
    else
        column->texts = memory_new(1, sizeof(char *));
}

static void add_row(struct telemetry_table *table, const struct series_reader *reader,
                    struct names *kept)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct telemetry_column *column = &table->columns[i];
        size_t row = table->row_count;

        if (column->texts)
            *APPEND(column->texts, row) = keep_text(kept, series_text(reader, i));
        else
            *APPEND(column->numbers, row) =
                i == reader->time_column ? (double)reader->time / MICROS : series_value(reader, i);
    }
    table->row_count++;
}

void tables_read(struct series_reader *reader, void *context)
{
    struct telemetry_table *table = context;
    struct names kept = {0};

    if (!series_require_time(reader))
        return;
    for (size_t i = 0; i < reader->count; i++)
        start_column(APPEND(table->columns, table->column_count), &reader->columns[i]);
    while (series_next(reader))
        add_row(table, reader, &kept);
}

static void write_text(struct output *series, const char *text)
{
    AUTO_FREE char *escaped = column_escape(text_of(text ? text : ""));

    output_text(series, text_of(escaped));
}

/* Times, and most values of logs, have at most six decimals, and can skip the slow printf. */
static void write_number(struct output *series, double value)
{
    if (value >= 0 && value < 4e9 && round(value * MICROS) / MICROS == value)
        series->at = number_put_rounded(output_reserve(series, NUMBER_ROOM), value, 6);
    else if (isfinite(value))
        output_format(series, "%.17g", value);
}

void tables_write(struct output *series, const struct telemetry_table *table)
{
    const struct telemetry_column *end = table->columns + table->column_count;

    for (const struct telemetry_column *column = table->columns; column < end; column++) {
        write_text(series, column->name);
        output_text(series, text_of(column + 1 < end ? "\t" : "\n"));
    }
    for (size_t row = 0; row < table->row_count; row++) {
        for (const struct telemetry_column *column = table->columns; column < end; column++) {
            if (column->texts)
                write_text(series, column->texts[row]);
            else
                write_number(series, column->numbers[row]);
            output_text(series, text_of(column + 1 < end ? "\t" : "\n"));
        }
    }
}

struct telemetry_column *telemetry_find(const struct telemetry_table *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return &table->columns[i];
    return NULL;
}
