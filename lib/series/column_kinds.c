/* Tells the keys, values and texts of a series apart, by their names and by its first rows. */
#include "base/memory.h"
#include "series/columns.h"
#include "series/reader.h"

static enum column_kind kind_by_name(const char *name, char *const *own_keys, size_t key_count)
{
    for (size_t i = 0; i < key_count; i++)
        if (strcasecmp(name, own_keys[i]) == 0)
            return COLUMN_KEY;
    if (column_is_key(text_of(name)))
        return COLUMN_KEY;
    return *name && strcmp(name, "name") != 0 ? COLUMN_VALUE : COLUMN_TEXT;
}

/* A column with no unit in its name is text if a quarter of its cells are words. A series may be
 * live, so there only the first row is asked. */
static void find_texts(struct series_reader *reader)
{
    struct text line, fields[SERIES_MOST_COLUMNS];
    size_t offset = 0, words[SERIES_MOST_COLUMNS] = {0}, numbers[SERIES_MOST_COLUMNS] = {0};
    struct cell cell;

    while ((!offset || reader->takes_any) &&
           input_peek(reader->input, &offset, &line, INPUT_FOREVER)) {
        if (series_split(reader, line, fields) != reader->count ||
            series_repeats_header(reader, fields, reader->count))
            continue;
        for (size_t i = 0; i < reader->count; i++) {
            if (cell_parse(line.at, fields[i], &cell))
                numbers[i] += cell.form != CELL_MISSING;
            else
                words[i]++;
        }
    }
    for (size_t i = 0; i < reader->count; i++) {
        struct series_column *column = &reader->columns[i];

        if (column->kind == COLUMN_VALUE && !column_unit(text_of(column->name)) && words[i] &&
            3 * words[i] >= numbers[i])
            column->kind = COLUMN_TEXT;
    }
}

/* Texts tell rows apart if they take turns, and no key does that already. */
static void find_keys(struct series_reader *reader)
{
    constexpr int ROWS_WEIGHED = 200;
    struct text line, fields[SERIES_MOST_COLUMNS];
    struct names seen[SERIES_MOST_COLUMNS] = {0};
    size_t offset = 0, rows = 0, texts = 0, last[SERIES_MOST_COLUMNS] = {0},
           changes[SERIES_MOST_COLUMNS] = {0}, repeats = 0;

    FOR_EACH (column, reader->columns, reader->count) {
        if (column->kind == COLUMN_KEY || series_is_table(reader))
            return;
        texts += column->kind == COLUMN_TEXT;
    }
    while (texts && rows < ROWS_WEIGHED &&
           input_peek(reader->input, &offset, &line, INPUT_BRIEFLY)) {
        if (series_split(reader, line, fields) != reader->count)
            continue;
        for (size_t i = 0; i < reader->count; i++) {
            size_t number =
                reader->columns[i].kind == COLUMN_VALUE ? 0 : names_number(&seen[i], fields[i]);

            changes[i] += number != last[i];
            last[i] = number;
        }
        repeats = rows++ - changes[reader->time_column];
    }
    for (size_t i = 0; i < reader->count; i++) {
        if (reader->columns[i].kind == COLUMN_TEXT && *reader->columns[i].name && changes[i] &&
            (3 * repeats >= rows ||
             (changes[i] + 1 >= rows - rows / 10 && 2 * seen[i].count <= rows)))
            reader->columns[i].kind = COLUMN_KEY;
        names_free(&seen[i]);
    }
}

static bool is_about(const struct series_reader *reader, const struct subject *subject)
{
    for (struct text rest = text_of(subject->known_by), wanted;
         (wanted = text_word(&rest)).length;) {
        bool found = false;

        for (struct text name; text_split(&wanted, '|', &name);)
            found |= series_find(reader, name) < reader->count;
        if (!found)
            return false;
    }
    return !series_is_table(reader);
}

void series_classify_columns(struct series_reader *reader, char *const *own_keys, size_t key_count)
{
    for (size_t i = 0; i < reader->count; i++) {
        struct series_column *column = &reader->columns[i];

        column->kind = i == reader->time_column ? COLUMN_TIME
                                                : kind_by_name(column->name, own_keys, key_count);
    }
    find_texts(reader);
    for (const struct subject *subject = subjects; subject->name && !reader->subject; subject++)
        reader->subject = is_about(reader, subject) ? subject : NULL;
    if (reader->subject != subject_named("programs"))
        find_keys(reader);
    FOR_EACH (column, reader->columns, reader->count) {
        struct column_group group =
            column_group_of(reader->subject ? reader->subject->name : NULL, text_of(column->name));

        *column = (struct series_column){column->name, column->kind, group.sample, group.least,
                                         .most = group.most};
    }
}
