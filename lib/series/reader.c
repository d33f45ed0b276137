#include "series/reader.h"

#include <ctype.h>
#include <math.h>

#include "base/csv.h"
#include "base/memory.h"
#include "series/columns.h"

enum row_kind { ROW_IGNORED, ROW_DAMAGED, ROW_TIMELESS, ROW_SECONDS, ROW_STAMPED };

struct row_layout {
    enum row_kind kind;
    const char *fault;
    size_t bad_cell;            /* a value, from 1, that is no number; or 0 */
    struct span time, fraction; /* whole seconds and what follows the point, or all of a stamp */
    union series_field fields[];
};

const char *const origin_key_names[ORIGIN_KEYS] = {"host", "rank", "owner"};

/* Beyond this many seconds a time is no Unix time, and its microseconds could overflow. */
static const double latest = 1e11;

/* Returns which of the header's names is "time", or `count`. */
static size_t find_time(const struct text *names, size_t count)
{
    size_t column = 0;

    while (column < count && !text_among(names[column], "time"))
        column++;
    return column;
}

bool series_is_header(struct text line)
{
    struct text names[SERIES_MOST_COLUMNS];
    size_t count = csv_split(line, csv_separator(line), names, COUNT(names));

    return count >= 2 && find_time(names, count < COUNT(names) ? count : COUNT(names)) < count;
}

bool series_names_a_unit(struct text line)
{
    struct text names[SERIES_MOST_COLUMNS];
    size_t count = csv_split(line, csv_separator(line), names, COUNT(names));

    for (size_t i = 0; i < count && i < COUNT(names); i++)
        if (column_unit(names[i]))
            return true;
    return false;
}

bool series_is_table_header(struct text line)
{
    struct text names[SERIES_MOST_COLUMNS];
    size_t count = csv_split(line, csv_separator(line), names, COUNT(names));

    for (size_t i = 0; i < count && count <= COUNT(names); i++)
        if (!names[i].length || !is_letter(*names[i].at))
            return false;
    return count >= 2 && count <= COUNT(names) && series_names_a_unit(line) &&
           !series_is_header(line);
}

size_t series_split(const struct series_reader *reader, struct text line, struct text *fields)
{
    size_t count = csv_split(line, reader->separator, fields, SERIES_MOST_COLUMNS);

    while (count > reader->count && count <= SERIES_MOST_COLUMNS && !fields[count - 1].length)
        count--;
    return count;
}

bool series_repeats_header(const struct series_reader *reader, const struct text *names,
                           size_t count)
{
    for (size_t i = 0; i < count && count == reader->count; i++)
        if (!text_among(names[i], reader->columns[i].name))
            return false;
    return count == reader->count;
}

static bool learn_time(struct text line, struct text field, struct row_layout *row)
{
    struct cell cell;
    struct stamp stamp;
    struct text rest = field;

    row->time = text_span(line.at, field);
    if (!cell_parse(line.at, field, &cell) || (!cell.decimals && cell.point > 12)) {
        row->kind = ROW_STAMPED;
        return stamp_take(&rest, &stamp).length && !rest.length;
    }
    row->kind = ROW_SECONDS;
    if (is_digit(*field.at) && cell.point <= 11 &&
        cell.length == cell.point + cell.decimals + (cell.decimals > 0)) {
        row->time.length = cell.point;
        row->fraction = (struct span){cell.at + cell.point + 1, cell.decimals};
    } else {
        row->time.length = 0;
    }
    return cell.form != CELL_MISSING;
}

static const char *learn_fields(struct series_reader *reader, struct text line,
                                const struct text *fields, size_t count, struct row_layout *row)
{
    for (size_t i = 0; i < reader->count; i++) {
        enum column_kind kind = reader->columns[i].kind;
        union series_field *field = &row->fields[i];

        if (i >= count) {
            if (kind != COLUMN_VALUE)
                return "too few fields";
        } else if (kind == COLUMN_TIME) {
            cell_parse(line.at, fields[i], &field->value.cell);
            if (!learn_time(line, fields[i], row))
                return "the time is not a number of seconds";
        } else if (kind != COLUMN_VALUE) {
            field->span = text_span(line.at, fields[i]);
        } else if (!cell_parse(line.at, fields[i], &field->value.cell)) {
            field->value = (struct decoder){0};
            if (!reader->takes_any || column_unit(text_of(reader->columns[i].name)))
                row->bad_cell = i + 1;
        } else if (reader->separator != ';' && field->value.cell.decimals == 3 &&
                   fields[i].at[field->value.cell.point] == ',') {
            return "a comma in a number may be a decimal mark or separate thousands";
        } else {
            field->value = decoder_for(field->value.cell);
        }
    }
    return NULL;
}

static void learn(void *state, struct text line, void *layout)
{
    struct series_reader *reader = state;
    struct row_layout *row = layout;
    struct text fields[SERIES_MOST_COLUMNS];
    size_t count = series_split(reader, line, fields), filled = 0;

    for (size_t i = 0; i < count && i < COUNT(fields); i++)
        filled += fields[i].length > 0;
    if (!filled || *line.at == '#' || series_repeats_header(reader, fields, count))
        return;
    if (reader->input->cut && count <= reader->count) {
        row->fault = learn_fields(reader, line, fields, count - 1, row);
        if (!row->fault)
            input_damage(reader->input, "the last line has no newline, so its last field is nan");
    } else if (count == reader->count) {
        row->fault = learn_fields(reader, line, fields, count, row);
    } else {
        row->fault = "not as many fields as the header has";
    }

    if ((row->fault || row->bad_cell) && series_is_header(line))
        input_fail(reader->input,
                   "line %ld starts a series with other columns; give it as a file "
                   "of its own",
                   reader->input->line);
    if (row->fault || series_is_table(reader))
        row->kind = row->fault ? ROW_DAMAGED : ROW_TIMELESS;
}

/* Names that we know are known in any case, and with blanks for underscores; a user's own keep
 * theirs. */
static char *copy_name(struct text name)
{
    char *lower = text_copy(name);

    for (char *at = lower; *at; at++)
        *at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
    if (!column_unit(text_of(lower)) && !column_is_key(name) && !text_among(name, "time|name"))
        memcpy(lower, name.at, name.length);
    return lower;
}

/* Returns how many fields of a line are filled, and counts those that are no number. */
static size_t count_filled(struct text line, size_t *words)
{
    struct text fields[SERIES_MOST_COLUMNS];
    size_t count = csv_split(line, csv_separator(line), fields, COUNT(fields)), filled = 0;

    for (size_t i = 0; i < count && i < COUNT(fields); i++) {
        filled += fields[i].length > 0;
        *words += !cell_parse(line.at, fields[i], &(struct cell){0});
    }
    return filled;
}

/* Takes the lines up to the header, or fails the input. In any table, only titles and comments may
 * stand above it. */
static bool take_header(const struct series_reader *reader, struct text *line)
{
    struct input *input = reader->input;

    while (input_line(input, line)) {
        size_t words = 0;

        if (!reader->takes_any) {
            if (series_is_header(*line) || (input->line == 1 && series_is_table_header(*line)))
                return true;
        } else if (!text_starts(*line, "#") && count_filled(*line, &words) >= 2) {
            if (words)
                return true;
            break;
        }
    }
    input_fail(input, reader->takes_any
                          ? "is no table: it has no header that names two or more columns, with "
                            "tabs, commas or semicolons between them"
                          : "is no series: it has no header with a column \"time\"");
    return false;
}

static bool open_reader(struct series_reader *reader, char *const *own_keys, size_t key_count)
{
    struct input *input = reader->input;
    struct text line, names[SERIES_MOST_COLUMNS];

    reader->origin.name = input->name;
    reader->bounds = (struct period){INT64_MIN, INT64_MAX};
    if (!take_header(reader, &line))
        return false;
    reader->separator = csv_separator(line);
    size_t count = series_split(reader, line, names);

    if (count > SERIES_MOST_COLUMNS) {
        input_fail(input, "has more than the limit of %d columns", SERIES_MOST_COLUMNS);
        return false;
    }
    reader->time_column = reader->takes_any ? count : find_time(names, count);
    for (size_t i = 0; i < count; i++)
        APPEND(reader->columns, reader->count)->name = copy_name(names[i]);
    series_classify_columns(reader, own_keys, key_count);
    timeline_restart(&reader->timeline, input);
    layouts_open(&reader->layouts, input,
                 sizeof(struct row_layout) + count * sizeof(union series_field), learn, reader);
    return true;
}

static void read_with(struct series_reader *reader, char *const *own_keys, size_t key_count,
                      series_consumer *consume, void *context)
{
    if (!open_reader(reader, own_keys, key_count))
        return;
    consume(reader, context);
    for (size_t i = 0; i < reader->count; i++)
        free(reader->columns[i].name);
    free(reader->columns);
    layouts_close(&reader->layouts);
}

void series_read(struct input *input, char *const *own_keys, size_t key_count,
                 series_consumer *consume, void *context)
{
    read_with(&(struct series_reader){.input = input}, own_keys, key_count, consume, context);
}

void series_read_any_table(struct input *input, series_consumer *consume, void *context)
{
    read_with(&(struct series_reader){.input = input, .takes_any = true}, NULL, 0, consume,
              context);
}

bool series_read_file(const char *path, series_consumer *consume, void *context)
{
    struct input input;

    input_open(&input, path);
    series_read(&input, NULL, 0, consume, context);
    return input_close(&input);
}

bool series_require_time(const struct series_reader *reader)
{
    if (series_is_table(reader))
        input_fail(reader->input, "is no series: it has no column \"time\"");
    return !series_is_table(reader);
}

size_t series_find(const struct series_reader *reader, struct text name)
{
    size_t column = 0;

    while (column < reader->count && !text_is(name, reader->columns[column].name))
        column++;
    return column;
}

void series_find_each(const struct series_reader *reader, const char *names, size_t *places)
{
    for (struct text rest = text_of(names), name; (name = text_word(&rest)).length;)
        *places++ = series_find(reader, name);
}

double series_reject(const struct series_reader *reader, size_t column, double value)
{
    struct series_column *known = &reader->columns[column];

    if (known->rejected_line != reader->input->line)
        input_impossible(reader->input, known->name, value);
    known->rejected_line = reader->input->line;
    return NAN;
}

static bool read_time(struct series_reader *reader, const char *line, const struct row_layout *row)
{
    if (row->kind == ROW_STAMPED) {
        if (!timeline_read(&reader->timeline, text_at(line, row->time)))
            return false;
        reader->time = moment_micros(&reader->timeline.now);
    } else if (row->time.length) {
        reader->time = number_of_digits(text_at(line, row->time)) * MICROS +
                       number_millionths(text_at(line, row->fraction));
    } else if (row->kind != ROW_TIMELESS) {
        double seconds = cell_value(line, row->fields[reader->time_column].value.cell);

        if (!(fabs(seconds) < latest))
            return false;
        reader->time = llround(seconds * MICROS);
    }
    return true;
}

RARE static void move_to_bounds(struct series_reader *reader)
{
    int64_t bound = reader->time < reader->bounds.start ? reader->bounds.start : reader->bounds.end;

    /* A log with fractions has true times, also where one happens to be a whole second. */
    if (reader->time % MICROS)
        reader->bounds = (struct period){INT64_MIN, INT64_MAX};
    else if (llabs(reader->time - bound) < MICROS + MICROS / 10)
        reader->time = bound;
}

bool series_next(struct series_reader *reader)
{
    struct text line;

    for (const struct row_layout *row; (row = layouts_next(&reader->layouts, &line));) {
        if (row->kind >= ROW_TIMELESS && read_time(reader, line.at, row)) {
            if (reader->time < reader->bounds.start || reader->time > reader->bounds.end)
                move_to_bounds(reader);
            if (row->bad_cell)
                input_damage(reader->input, "%s is not a number; it is nan in: %.*s",
                             reader->columns[row->bad_cell - 1].name, TEXT_SHOWN(line));
            reader->line = line.at;
            reader->fields = row->fields;
            if (reader->on_row)
                reader->on_row(reader->row_context);
            return true;
        }
        if (row->kind != ROW_IGNORED)
            input_skip(reader->input, row->fault ? row->fault : "no such time", line);
    }
    return false;
}
