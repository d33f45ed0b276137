#include "report/markup.h"

#include "base/fragment.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "runs/results.h"
#include "series/columns.h"
#include "series/reader.h"

static const char page_style[] = {
#embed "page.css" suffix(, 0)
};

static const char page_script[] = {
#embed "page.js" suffix(, 0)
};

constexpr int LONGEST_TEXT = 4000;
constexpr size_t MOST_TABLE_ROWS = 1024;
constexpr size_t FOLDED_FROM_ROWS = 25;

/* The headings of our own columns, where their names would not say what they are. */
static const struct column_title headings[] = {
    {"peak_mib", "peak memory"},
    {"total_mib", "memory size"},
    {"gpu_peak_mib", "peak GPU memory"},
    {"memory", "peak memory"},
    {"GPU memory", "peak GPU memory"},
    {"cores", "cores used"},
    {"GPU", "GPU busy"},
    {"energy", "GPU energy"},
    {"each", "mean time"},
    {"median", "median time"},
    {"p95", "95th percentile"},
    {"cores_count", "cores"},
    {"used_cores_count", "cores used"},
    {"gpu", "GPU"},
    {"util_pct", "busy"},
    {"gpu_util_pct", "GPU busy"},
    {"gpu_energy_j", "GPU energy"},
    {"sm_active_pct", "SMs active"},
    {"tensor_active_pct", "tensor cores active"},
    {"uuid", "UUID"},
    {"cpu_s", "CPU time"},
    {"read_mib", "disk read"},
    {"written_mib", "disk written"},
    {"rchar_mib", "all read"},
    {"wchar_mib", "all written"},
    {"mpi_pct", "time in MPI"},
};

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

void markup_pictures(struct output *output, char *const *pictures, size_t count)
{
    const char *written = "";

    for (size_t i = 0; i < count; i++) {
        const char *assets = strstr(pictures[i], FRAGMENT_ASSETS);
        bool is_repeat = assets && strcmp(assets, written) == 0;

        output_text(output, is_repeat ? text_between(pictures[i], assets) : text_of(pictures[i]));
        written = assets ? assets : written;
    }
}

void markup_begin_table(struct output *output, const char *heading, size_t rows, size_t most_shown)
{
    markup_write(output, "<div class=heading>");
    markup_element(output, "h2", heading);
    if (rows > most_shown)
        output_format(output, "<span>the first %zu of %zu rows; all are in tables/</span>",
                      most_shown, rows);
    else
        output_format(output, "<span>%zu row%s</span>", rows, rows == 1 ? "" : "s");
    output_format(output, "</div><div class='table%s'><table>\n<thead><tr>",
                  rows >= FOLDED_FROM_ROWS ? " long" : "");
}

/* The unit of all figures of a column; or NULL if they have none, or several. */
static const char *unit_of(const struct table *table, size_t column)
{
    const char *unit = NULL;

    for (size_t row = 0; row < table_row_count(table); row++) {
        const char *own = table_at(table, row, column)->unit;

        if (own && unit && strcmp(own, unit) != 0)
            return NULL;
        unit = own ? own : unit;
    }
    return unit;
}

static void write_heading(struct output *output, const struct table *table, size_t column,
                          const char *unit)
{
    const char *name = table->names[column], *title = NULL;
    AUTO_FREE char *words = column_words(name), *opening = memory_format("th");

    for (size_t i = 0; i < COUNT(headings) && !table_column_is_users(table, column); i++)
        title = strcmp(headings[i].column, name) == 0 ? headings[i].title : title;
    if (table_at(table, 0, column)->is_number)
        memory_append(&opening, " ", "class=number");
    if (unit)
        memory_append(&opening, " ", "data-unit='%s'", unit);
    if (text_among(text_of(name), "host|rank|gpu"))
        memory_append(&opening, " ", "data-name=%s", name);
    markup_element(output, opening, title ? title : words);
}

static void write_cell(struct output *output, const struct table_cell *cell, bool needs_unit)
{
    char opening[2 * NUMBER_ROOM];

    snprintf(opening, sizeof opening,
             !cell->unit  ? (cell->is_number ? "td data-n" : "td")
             : needs_unit ? "td data-n=%.6g data-unit='%s'"
                          : "td data-n=%.6g",
             cell->value, cell->unit);
    markup_element(output, opening, cell->text ? cell->text : "-");
}

void markup_table(struct output *output, const char *heading, const struct table *table)
{
    size_t rows = table_row_count(table), shown[SERIES_MOST_COLUMNS], count = 0;
    const char *units_of[SERIES_MOST_COLUMNS];

    if (!rows)
        return;
    markup_begin_table(output, heading, rows, MOST_TABLE_ROWS);
    for (size_t i = 0; i < table->column_count; i++) {
        if (is_empty(table, i))
            continue;
        units_of[count] = unit_of(table, i);
        write_heading(output, table, i, units_of[count]);
        shown[count++] = i;
    }
    markup_write(output, "</thead>");
    for (size_t row = 0; row < rows && row < MOST_TABLE_ROWS; row++) {
        output_format(output, "\n<tr%s>", class_of_row(table, row));
        for (size_t i = 0; i < count; i++)
            write_cell(output, table_at(table, row, shown[i]), !units_of[i]);
    }
    markup_write(output, "\n</table></div>\n");
}

void markup_table_and_free(struct output *output, const char *heading, struct table *table)
{
    markup_table(output, heading, table);
    table_free(table);
}

void markup_begin_page(struct output *output, const char *text)
{
    markup_write(output,
                 PAGE_START "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                            "<link rel=icon href='data:,'>");
    markup_element(output, "title", text);
    output_format(output, "\n<style>\n%s</style>\n<main>\n", page_style);
}

void markup_end_page(struct output *output)
{
    output_format(output, "</main>\n<script>{\n%s}</script></html>\n", page_script);
}
