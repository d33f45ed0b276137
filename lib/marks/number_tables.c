#include "marks/number_tables.h"

#include "base/memory.h"

constexpr int LONGEST_HEADER = 1000;

/* With the letters of exponents, "nan" and "inf". */
#define NUMBER "[-+.\\dDEaefin]+"

/* Returns how many numbers a line has, or 0 if it has anything else. */
static size_t read_row(struct text line, struct line_number numbers[MOST_TABLE_COLUMNS])
{
    size_t count = 0;

    for (struct text word; (word = text_word(&line)).length; count++)
        if (count == MOST_TABLE_COLUMNS || !line_number_take(&word, &numbers[count]) ||
            word.length || numbers[count].is_other)
            return 0;
    return count;
}

static void take_header(struct number_table *table, size_t width, const char *line)
{
    struct text rest = text_trim_start(text_of(line)), names[MOST_TABLE_COLUMNS];
    bool is_first = !*table->names;

    text_skip(&rest, "#");
    if (text_words(rest, names, MOST_TABLE_COLUMNS) != width)
        return;
    for (size_t i = 0; i < width; i++)
        if (!is_letter(*names[i].at))
            return;
    for (size_t i = 0; i < width; i++) {
        if (is_first)
            table->names[i] = text_copy(names[i]);
        table->is_ambiguous |= !text_is(names[i], table->names[i]);
    }
    table->first_name_varies |= !text_is(*names, *table->names);
}

static bool is_rule(struct text line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!strchr("-=+ \t", line.at[i]))
            return false;
    return true;
}

void number_tables_add(struct number_tables *tables, struct text line, int64_t time)
{
    struct line_number numbers[MOST_TABLE_COLUMNS];
    size_t width = read_row(line, numbers);
    struct number_table *table = &tables->by_width[width];

    if (!width && is_rule(line))
        return;
    if (width && tables->line_before)
        take_header(table, width, tables->line_before);
    table->is_ambiguous |= !*table->names;
    for (size_t i = 0; i < width; i++)
        trend_add(&table->trends[i], numbers[i], -1, time);
    free(tables->line_before);
    tables->line_before = !width && line.length < LONGEST_HEADER ? text_copy(line) : NULL;
}

char *number_table_pattern(size_t width, char *const *captures)
{
    char *pattern =
        *captures ? memory_format("^\\s*(?<%s>\\d+)", *captures) : memory_format("^\\s*" NUMBER);

    for (size_t i = 1, run; i < width; i += run) {
        for (run = 1; !captures[i] && i + run < width && !captures[i + run];)
            run++;
        if (captures[i])
            memory_append(&pattern, "", "\\s+(?<%s>" NUMBER ")", captures[i]);
        else
            memory_append(&pattern, "", run > 1 ? "(?:\\s+" NUMBER "){%zu}" : "\\s+" NUMBER, run);
    }
    memory_append(&pattern, "", "\\s*$");
    return pattern;
}

void number_tables_free(struct number_tables *tables)
{
    FOR_EACH (table, &*tables->by_width, COUNT(tables->by_width))
        for (size_t i = 0; i < MOST_TABLE_COLUMNS; i++)
            free(table->names[i]);
    free(tables->line_before);
}
