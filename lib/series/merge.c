#include "series/merge.h"

#include "series/columns.h"

static void write_header(struct merge *merge, const struct series_reader *reader)
{
    output_format(merge->output, "time\t%s", merge->key);
    for (size_t i = 0; i < reader->count; i++) {
        if (i == reader->time_column)
            continue;
        names_number(&merge->columns, text_of(reader->columns[i].name));
        output_format(merge->output, "\t%s", reader->columns[i].name);
    }
    output_text(merge->output, text_of("\n"));
}

/* Finds where the series has each of the columns. Returns how many of them it has. */
static size_t find_places(const struct merge *merge, const struct series_reader *reader,
                          size_t *places)
{
    size_t found = 0;

    for (size_t i = 0; i < merge->columns.count; i++)
        found += (places[i] = series_find(reader, merge->columns.texts[i])) < reader->count;
    return found;
}

static void write_row(const struct merge *merge, const struct series_reader *reader,
                      const size_t *places, struct text value)
{
    struct output *output = merge->output;
    struct cell time = reader->fields[reader->time_column].value.cell;
    char *to = output_reserve(output, NUMBER_ROOM + TEXT_PADDING + value.length);

    to = time.form == CELL_PLAIN && time.point <= 11
             ? cell_put(to, reader->line, time)
             : number_put(to, (double)reader->time / MICROS);
    *to++ = '\t';
    output->at = padded_put(to, value);
    for (const size_t *place = places; place < places + merge->columns.count; place++) {
        bool is_text = *place < reader->count && reader->columns[*place].kind != COLUMN_VALUE;
        struct text text = is_text ? series_text(reader, *place) : (struct text){0};

        to = output_reserve(output, NUMBER_ROOM + TEXT_PADDING + text.length);
        *to++ = '\t';
        output->at = is_text ? padded_put(to, text)
                             : cell_put(to, reader->line,
                                        *place < reader->count ? reader->fields[*place].value.cell
                                                               : (struct cell){0});
    }
    output_text(output, text_of("\n"));
}

void merge_add(struct merge *merge, struct input *input, const char *value)
{
    struct series_reader reader;
    size_t places[SERIES_MOST_COLUMNS];

    if (!series_open(&reader, input, NULL, 0))
        return;
    AUTO_FREE char *escaped = column_escape(text_of(value));
    struct text key = text_of(escaped);

    if (series_find(&reader, text_of(merge->key)) < reader.count)
        input_fail(input, "has a column '%s' already", merge->key);
    else if (!merge->columns.count)
        write_header(merge, &reader);
    if (!input->failed && find_places(merge, &reader, places) + 1 < reader.count)
        input_damage(input, "the columns that the first series lacks are left out");
    while (!input->failed && series_next(&reader))
        if (choice_passes(&reader, merge->wanted))
            write_row(merge, &reader, places, key);
    series_close(&reader);
}
