#include "report/markup.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "series/columns.h"
#include "series/reader.h"

static const char page_style[] = {
#embed "page.css" suffix(, 0)
};

constexpr int LONGEST_TEXT = 4000;

void markup_write(struct output *output, const char *markup)
{
    output_text(output, text_of(markup));
}

void markup_element(struct output *output, const char *opening, const char *text)
{
    AUTO_FREE char *shown =
        memory_format("%.*s%s", LONGEST_TEXT, text, strlen(text) > LONGEST_TEXT ? "…" : "");

    output_format(output, "<%s>", opening);
    utf8_write_markup(output, shown);
    output_format(output, "</%.*s>", (int)strcspn(opening, " "), opening);
}

void markup_lines(struct output *output, const char *opening, const char *text)
{
    AUTO_FREE char *copy = memory_format("%s", text);

    markup_write(output, opening);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        utf8_write_markup(output, line);
        markup_write(output, "\n");
    }
    markup_write(output, "</pre>");
}

/* A verdict of a comparison is also a class of its row. */
static const char *class_of_row(const struct table *table, size_t row)
{
    const char *last = table_at(table, row, table->column_count - 1)->text;

    if (!last || strcmp(table->names[table->column_count - 1], "verdict") != 0)
        return "";
    return text_among(text_of(last), "higher|lower") ? " class=changed" : " class=quiet";
}

static bool is_empty(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table_row_count(table); row++)
        if (table_at(table, row, column)->text &&
            strcmp(table_at(table, row, column)->text, "-") != 0)
            return false;
    return true;
}

void markup_table(struct output *output, const char *heading, const struct table *table)
{
    size_t rows = table_row_count(table), shown[SERIES_MOST_COLUMNS], count = 0;

    if (!rows)
        return;
    markup_element(output, "h2", heading);
    markup_write(output, rows >= MARKUP_FOLDED_FROM_ROWS ? "<div class='table long'><table>\n<tr>"
                                                         : "<div class=table><table>\n<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        if (is_empty(table, i))
            continue;
        AUTO_FREE char *title = column_words(table->names[shown[count++] = i]);

        markup_element(output, table_at(table, 0, i)->is_number ? "th class=number" : "th", title);
    }
    for (size_t row = 0; row < rows && row < MARKUP_MOST_ROWS; row++) {
        output_format(output, "\n<tr%s>", class_of_row(table, row));
        for (size_t i = 0; i < count; i++) {
            const struct table_cell *cell = table_at(table, row, shown[i]);

            markup_element(output, cell->is_number ? "td class=number" : "td",
                           cell->text ? cell->text : "-");
        }
    }
    markup_write(output, "\n</table></div>\n");
    if (rows > MARKUP_MOST_ROWS)
        output_format(output, "<p class=quiet>and %zu more rows</p>\n", rows - MARKUP_MOST_ROWS);
}

void markup_table_and_free(struct output *output, const char *heading, struct table *table)
{
    markup_table(output, heading, table);
    table_free(table);
}

void markup_begin_page(struct output *output, const char *text)
{
    markup_write(output, "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
                         "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                         "<link rel=icon href='data:,'>");
    markup_element(output, "title", text);
    output_format(output, "\n<style>\n%s</style>\n<main>\n", page_style);
}

void markup_end_page(struct output *output)
{
    markup_write(output, "</main></html>\n");
}
