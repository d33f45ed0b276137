/* Reads someone's own CSV or TSV. The series has its time, then its texts, then its values. */
#include "base/csv.h"
#include "base/fields.h"
#include "base/memory.h"
#include "base/numeral.h"
#include "formats/dialect.h"
#include "formats/tables/own_columns.h"
#include "series/columns.h"

constexpr int LONGEST_UNIT = 16;
constexpr int DECIMALS = 6;

struct reader {
    struct filter *filter;
    struct own_columns columns;
    char *header;
    size_t texts[SERIES_MOST_COLUMNS], text_count, values[SERIES_MOST_COLUMNS], value_count;
    struct {
        char text[LONGEST_UNIT];
        double factor;
    } units[SERIES_MOST_COLUMNS]; /* the last that stood beside a number of each column */
    struct text fields[SERIES_MOST_COLUMNS];
};

/* Finds the header, or takes that of --fields, and leaves the input after it. */
static bool find_header(struct reader *reader)
{
    struct input *input = &reader->filter->input;
    const struct filter_settings *settings = &reader->filter->settings;
    struct text line;

    for (int i = 0; i < MOST_TITLE_LINES && input_peek(input, &(size_t){0}, &line, INPUT_FOREVER);
         i++) {
        char separator = csv_separator(line);

        free(reader->header);
        reader->header = text_copy(settings->fields ? text_of(settings->fields) : line);
        for (char *at = reader->header; settings->fields && (at = strchr(at, ',')); at++)
            *at = (char)(memchr(line.at, separator, line.length) ? separator : ' ');
        if (!settings->fields)
            input_line(input, &line);
        if (own_columns_find(&reader->columns, input, 0, text_of(reader->header),
                             settings->decimal_mark))
            return true;
        if (settings->fields)
            input_line(input, &line);
    }
    input_fail(
        input,
        settings->fields
            ? "no rows have the columns of --fields, with a time among them"
            : "has no header over rows with a number and a time: a stamp with seconds, or seconds that rise");
    return false;
}

static void write_header(struct reader *reader)
{
    struct filter *filter = reader->filter;
    const struct own_columns *columns = &reader->columns;
    AUTO_FREE char *names = memory_new(1, 1);

    for (size_t i = 0; i < columns->count; i++)
        if (columns->all[i].role == OWN_TEXT)
            memory_append(&names, "", "\t%s",
                          columns->all[reader->texts[reader->text_count++] = i].name);
    for (size_t i = 0; i < columns->count; i++)
        if (columns->all[i].role == OWN_VALUE)
            memory_append(&names, "", "\t%s",
                          columns->all[reader->values[reader->value_count++] = i].name);
    FOR_EACH (column, columns->all, columns->count)
        if (column->role == OWN_UNREADABLE)
            input_note(&filter->input,
                       "%s is left out: its cells have two numbers, or a unit that is not known",
                       column->name);
    series_start(&filter->series, names);
    if (!filter->own_header)
        filter->own_header = memory_format("%s", names);
    else if (strcmp(filter->own_header, names) != 0)
        input_fail(&filter->input,
                   "has other columns than what came before it; read it on its own");
}

static bool read_elapsed(struct reader *reader, struct text field)
{
    const struct own_column *column = &reader->columns.all[reader->columns.time];
    struct input *input = &reader->filter->input;
    struct cell cell = cell_of_plain(field);
    struct numeral numeral = {.value = cell_value(field.at, cell)};

    if ((!cell.form || cell.decimals == 3) &&
        !numeral_parse(field, reader->columns.decimal_mark, &numeral))
        return false;
    if (numeral.is_ambiguous)
        numeral_refuse(input, field);
    else if (!reader->filter->samples &&
             (text_find(field, "E+") || reader->columns.has_serial_days))
        input_fail(input,
                   "its time, %.*s, is a spreadsheet's number; save it as a date with seconds",
                   TEXT_SHOWN(field));
    if (!(fabs(numeral.value * column->factor) < 1e10))
        return false;
    timeline_elapse(&reader->filter->timeline, llround(numeral.value * column->factor * MICROS),
                    column->factor == 1 ? cell.decimals : 0);
    return true;
}

/* Reads a time that is no stamp as it stands: HHMMSS, or one beside a column of dates. */
static bool read_joined_time(struct reader *reader, struct text time)
{
    const struct own_columns *columns = &reader->columns;
    char joined[3 * TEXT_PADDING] = "", *end;

    if (columns->has_bare_clock) {
        if (time.length != 6)
            return false;
        end = joined + sprintf(joined, "%.2s:%.2s:%.2s", time.at, time.at + 2, time.at + 4);
    } else {
        struct text date = reader->fields[columns->date];

        if (date.length + time.length >= (size_t)2 * TEXT_PADDING)
            return false;
        end = mempcpy(stpcpy(padded_put(joined, date), " "), time.at, time.length);
    }
    return timeline_read(&reader->filter->timeline, text_between(joined, end));
}

static bool read_time(struct reader *reader)
{
    const struct own_columns *columns = &reader->columns;
    struct text time =
        columns->time < columns->count ? reader->fields[columns->time] : text_of("00:00:00");

    if (columns->has_bare_clock || columns->date < columns->count)
        return read_joined_time(reader, time);
    return columns->is_elapsed ? read_elapsed(reader, time)
                               : timeline_read(&reader->filter->timeline, time);
}

/* What a number with a unit beside it is multiplied by; 0 if that is not of its column's quantity.
 */
static double factor_of(struct reader *reader, size_t place, struct text unit)
{
    const struct own_column *column = &reader->columns.all[place];

    if (unit.length >= LONGEST_UNIT)
        return 0;
    if (!text_is(unit, reader->units[place].text)) {
        const struct measure *measure = measure_of_cell(unit, column->name);
        AUTO_FREE char *plain = measure_plain_name(unit);

        *(char *)mempcpy(reader->units[place].text, unit.at, unit.length) = 0;
        reader->units[place].factor =
            measure && column->measure
                ? measure_factor(measure, column->measure) * column->factor / column->measure->size
                : *plain && text_ends(text_of(column->name), plain);
    }
    return reader->units[place].factor;
}

static char *put_number(char *to, double value)
{
    return fabs(value) >= 1e-3 && fabs(value) < 1e15 ? number_put_rounded(to, value, DECIMALS)
                                                     : number_put(to, value);
}

/* Writes a cell that is not a plain number. A bad one becomes nan, and its row stays. */
static char *put_odd_value(struct reader *reader, char *to, size_t place)
{
    const struct own_column *column = &reader->columns.all[place];
    struct text field = reader->fields[place], unit = field;
    struct numeral numeral;
    struct cell cell;
    bool is_simple = cell_take(field.at, &unit, &cell) && cell.decimals != 3 &&
                     (!unit.length || *unit.at == '%' ||
                      (*unit.at == ' ' && !is_digit(unit.at[1])) || is_letter(*unit.at));

    if (is_simple)
        numeral = (struct numeral){cell_value(field.at, cell), .unit = text_trim(unit)};
    if (is_simple || numeral_parse(field, reader->columns.decimal_mark, &numeral)) {
        double factor =
            numeral.unit.length ? factor_of(reader, place, numeral.unit) : column->factor;

        if (numeral.is_ambiguous)
            numeral_refuse(&reader->filter->input, field);
        if (factor == 1)
            return is_simple ? cell_put(to, field.at, cell) : number_put(to, numeral.value);
        if (factor > 0)
            return put_number(to, numeral.value * factor);
    }
    if (!cell_parse(field.at, field, &cell) && !text_among(field, "null|none|--"))
        input_damage(&reader->filter->input, "%s of '%.*s' is no number in its unit; it is nan",
                     column->name, TEXT_SHOWN(field));
    return mempcpy(to, "nan", 3);
}

static void write_row(struct reader *reader, struct text line)
{
    struct filter *filter = reader->filter;
    char *to = series_begin_row(&filter->series, &filter->timeline.now,
                                4 * line.length + reader->columns.count * NUMBER_ROOM);

    for (size_t i = 0; i < reader->text_count; i++) {
        *to++ = '\t';
        to = column_put_escaped(to, reader->fields[reader->texts[i]]);
    }
    for (const size_t *place = reader->values; place < reader->values + reader->value_count;
         place++) {
        struct text field = reader->fields[*place];
        struct cell cell = cell_of_plain(field);
        double factor = reader->columns.all[*place].factor;

        *to++ = '\t';
        if (!cell.form ||
            (cell.decimals == 3 && field.at[cell.point] != reader->columns.decimal_mark))
            to = put_odd_value(reader, to, *place);
        else
            to = factor == 1 ? cell_put(to, field.at, cell)
                             : put_number(to, factor * cell_value(field.at, cell));
    }
    if (!filter->input.failed)
        series_end_row(&filter->series, to);
    filter->samples++;
}

/* The last field of a line with no newline may be cut. Returns whether the rest makes a row. */
static bool drop_cut_field(struct reader *reader, size_t count)
{
    size_t first =
        count - (reader->columns.time != count - 1 || !stamp_is_whole(reader->fields[count - 1]));

    for (size_t i = first; i < reader->columns.count; i++) {
        if (reader->columns.all[i].role != OWN_VALUE &&
            reader->columns.all[i].role > OWN_UNREADABLE)
            return false;
        reader->fields[i].length = 0;
        reader->fields[i].at = reader->fields[0].at;
    }
    return true;
}

/* A line that is no row may be a header: the same again, or one under which rows mean other things.
 */
static bool take_header(struct reader *reader, size_t count)
{
    struct text names[SERIES_MOST_COLUMNS];
    size_t known =
        fields_split(text_of(reader->header), reader->columns.separator, names, COUNT(names));
    size_t found = 0, in_place = 0;

    for (size_t i = 0; i < count && i < COUNT(names); i++) {
        if (reader->fields[i].length && is_digit(*reader->fields[i].at))
            return false;
        for (size_t at = 0; at < known && at < COUNT(names); at++) {
            found += text_equal(reader->fields[i], names[at]);
            in_place += text_equal(reader->fields[i], names[at]) && at == i;
        }
    }
    if (found > 1 && in_place < count && !reader->filter->input.cut)
        input_fail(
            &reader->filter->input,
            "this header has other columns than the first; read the parts of the file one by one");
    return found > 1;
}

static void take_line(struct reader *reader, struct text line)
{
    struct input *input = &reader->filter->input;
    size_t count = own_columns_split(&reader->columns, line, reader->fields);
    bool fits = input->cut
                    ? count && count <= reader->columns.count && drop_cut_field(reader, count)
                    : count == reader->columns.count;

    if (fits && read_time(reader)) {
        if (input->cut && !reader->fields[reader->columns.count - 1].length)
            input_damage(input, "the last line has no newline, so its last field is nan");
        write_row(reader, line);
    } else if (!own_line_is_aside(line) && !text_is(line, reader->header) &&
               !take_header(reader, count) &&
               (reader->filter->samples || !reader->columns.has_row_of_units)) {
        input_skip(input, fits ? "no such time" : "not as many fields as the header has", line);
    }
}

static size_t count_tabs(struct text line)
{
    size_t count = 0;

    for (size_t i = 0; i < line.length; i++)
        count += line.at[i] == '\t';
    return count;
}

/* Copies the input as it is, if it is a series of ours. Returns whether it was. */
static bool copy_series(struct filter *filter)
{
    struct text line;

    if (filter->series.started || filter->settings.time.has_start ||
        !input_peek(&filter->input, &(size_t){0}, &line, INPUT_FOREVER) || !series_is_ours(line))
        return false;
    series_start(&filter->series,
                 (filter->own_header = text_copy(text_after(line, strlen("time")))));
    size_t count = count_tabs(line);

    input_line(&filter->input, &line);
    while (input_line(&filter->input, &line)) {
        if (count_tabs(line) == count || filter->input.cut)
            output_format(&filter->output, "%.*s%s", (int)line.length, line.at,
                          filter->input.cut ? "" : "\n");
        else if (line.length)
            input_skip(&filter->input, "not as many fields as the header has", line);
        filter->samples++;
    }
    return true;
}

static void read_log(struct filter *filter, struct text sign)
{
    AUTO_FREE struct reader *reader = memory_new(1, sizeof *reader);
    struct own_columns *columns = &reader->columns;

    (void)sign;
    reader->filter = filter;
    if (!copy_series(filter) && find_header(reader)) {
        if (!columns->decimal_mark)
            columns->decimal_mark = numeral_find_mark(&filter->input, columns->separator);
        /* Locales that separate by semicolons put the day first. */
        if (columns->day_first >= 0 || columns->separator == ';')
            timeline_suggest_order(&filter->timeline, columns->day_first, columns->day_first >= 0);
        timeline_set_zone(&filter->timeline, text_of(columns->zone));
        write_header(reader);
        for (struct text line; input_line(&filter->input, &line);)
            take_line(reader, line);
        own_columns_free(columns);
    }
    free(reader->header);
}

const struct dialect own_table_dialect = {"table", .read = read_log};
