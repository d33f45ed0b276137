#include <unistd.h>

#include "base/command.h"
#include "base/memory.h"
#include "series/columns.h"
#include "series/selection.h"

static const char help[] =
    "Usage: tmerge [OPTION]... KEY VALUE FILE [VALUE FILE]...\n"
    "Make one series of several, with a new key that has VALUE in the rows of FILE.\n"
    "\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: pid=all\n" COMMAND_HELP "\n"
    "Example: tmerge host node1 a.tsv node2 b.tsv | tplot -o hosts.png\n";

struct merge {
    struct output *output;
    const char *key;
    struct text value;    /* that it has in the current file, escaped */
    struct names columns; /* of the first series, but for its time */
};

static struct selection selection;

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
                      const size_t *places)
{
    struct output *output = merge->output;
    struct cell time = reader->fields[reader->time_column].value.cell;
    char *to = output_reserve(output, NUMBER_ROOM + TEXT_PADDING + merge->value.length);

    to = time.form == CELL_PLAIN && time.point <= 11
             ? cell_put(to, reader->line, time)
             : number_put(to, (double)reader->time / MICROS);
    *to++ = '\t';
    output->at = padded_put(to, merge->value);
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

static void add_series(struct series_reader *reader, void *context)
{
    struct merge *merge = context;
    struct input *input = reader->input;
    size_t places[SERIES_MOST_COLUMNS];

    input->tied = merge->output;
    if (series_find(reader, text_of(merge->key)) < reader->count)
        input_fail(input, "has a column '%s' already", merge->key);
    else if (series_require_time(reader) && !merge->columns.count)
        write_header(merge, reader);
    if (!input->failed && find_places(merge, reader, places) + 1 < reader->count)
        input_damage(input, "the columns that the first series lacks are left out");
    while (!input->failed && series_next(reader))
        if (choice_passes(reader, &selection.common))
            write_row(merge, reader, places);
}

int main(int argc, char **argv)
{
    char **words = command_parse(argc, argv, help);
    struct output output;
    struct merge merge = {.output = &output, .key = words[0]};
    bool ok = true;

    selection_of_options(&selection);
    if (command_count(words) < 3 || command_count(words) % 2 == 0 || !*merge.key ||
        strpbrk(merge.key, " \t\n,;"))
        command_misuse("give the name of a key, and then a value before each file");
    output_open(&output, STDOUT_FILENO);
    for (char **pair = words + 1; *pair && !output.error; pair += 2) {
        AUTO_FREE char *value = column_escape(text_of(pair[0]));

        merge.value = text_of(value);
        ok &= series_read_file(pair[1], add_series, &merge);
    }
    names_free(&merge.columns);
    return output_finish(&output) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
