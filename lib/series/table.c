#include "series/table.h"

#include <math.h>
#include <unistd.h>

#include "base/command.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/stamp.h"
#include "base/utf8.h"
#include "series/columns.h"

enum table_form table_form_of_options(void)
{
    const char *name = option_value("--format");
    static const char *const names[] = {"tsv", "json", "text"};

    if (!name)
        return isatty(STDOUT_FILENO) ? TABLE_TEXT : TABLE_TSV;
    for (enum table_form form = TABLE_TSV; form <= TABLE_TEXT; form++)
        if (text_among(text_of(name), names[form]))
            return form;
    command_misuse("--format takes tsv, json or text, not '%s'", name);
}

void table_add_column(struct table *table, const char *name)
{
    *APPEND(table->names, table->column_count) = memory_format("%s", name);
}

void table_add_users_column(struct table *table, const char *name)
{
    table->users_from = table->users_to ? table->users_from : table->column_count;
    table_add_column(table, name);
    table->users_to = table->column_count;
}

void table_add_columns(struct table *table, const char *names)
{
    for (struct text rest = text_of(names), name; (name = text_word(&rest)).length;)
        *APPEND(table->names, table->column_count) = text_copy(name);
}

void table_add_text(struct table *table, const char *text)
{
    APPEND(table->cells, table->cell_count)->text = text ? memory_format("%s", text) : NULL;
}

static void add_digits(struct table *table, char *digits)
{
    *APPEND(table->cells, table->cell_count) =
        (struct table_cell){.text = digits, .is_number = true};
}

void table_add_number(struct table *table, double value, int digits)
{
    double size = fabs(value);

    if (!isfinite(value))
        add_digits(table, NULL);
    else if (size < 1e15 && size >= pow(10, digits - 1))
        add_digits(table, memory_format("%.0f", value));
    else
        add_digits(table,
                   memory_format("%.*g", digits, value + 0.0)); /* adding 0.0 turns -0 into 0 */
}

void table_add_figure(struct table *table, const char *words)
{
    add_digits(table, memory_format("%s", words));
}

void table_add_exactly(struct table *table, double value)
{
    char text[NUMBER_ROOM];

    strfromd(text, sizeof text, "%.12g", value);
    add_digits(table, isfinite(value) ? memory_format("%s", text) : NULL);
}

void table_add_rounded(struct table *table, double value, unsigned decimals)
{
    char digits[NUMBER_ROOM + 1] = "-";

    if (!(fabs(value) < 1e15)) {
        table_add_number(table, value, 15);
        return;
    }
    *number_put_rounded(digits + (value < 0), fabs(value), decimals) = 0;
    table_add_figure(table, digits + (strcmp(digits, "-0") == 0));
}

void table_add_time(struct table *table, int64_t time)
{
    add_digits(table, memory_format("%.3f", (double)time / MICROS));
}

static void write_tsv(const struct table *table, struct output *output)
{
    for (size_t i = 0; i < table->column_count; i++)
        output_format(output, "%s%c", table->names[i], i + 1 < table->column_count ? '\t' : '\n');
    for (size_t i = 0; table->column_count && i < table->cell_count; i++) {
        const struct table_cell *cell = &table->cells[i];
        AUTO_FREE char *escaped =
            cell->text && !cell->is_number ? column_escape(text_of(cell->text)) : NULL;

        output_text(output, text_of(escaped ? escaped : cell->text ? cell->text : "nan"));
        output_text(output, text_of((i + 1) % table->column_count ? "\t" : "\n"));
    }
}

static void write_json(const struct table *table, struct output *output)
{
    output_text(output, text_of("["));
    for (size_t i = 0; i < table_row_count(table) * table->column_count; i++) {
        const struct table_cell *cell = &table->cells[i];
        size_t column = i % table->column_count;

        output_text(output, text_of(column ? "," : i ? ",{" : "{"));
        json_write_string(output, table->names[column]);
        output_text(output, text_of(":"));
        if (cell->text && !cell->is_number)
            json_write_string(output, cell->text);
        else
            output_text(output, text_of(cell->text ? cell->text : "null"));
        if (column + 1 == table->column_count)
            output_text(output, text_of("}\n"));
    }
    output_text(output, text_of("]\n"));
}

struct text_column {
    size_t width;
    bool of_numbers;
};

static void write_padded(struct output *output, const char *text, struct text_column column,
                         bool is_last)
{
    AUTO_FREE char *clean = utf8_clean(text ? text : "-");
    int spare = (int)(column.width - utf8_length(clean));

    output_format(output, "%*s%s%*s%s", column.of_numbers ? spare : 0, "", clean,
                  column.of_numbers || is_last ? 0 : spare, "", is_last ? "\n" : "  ");
}

static void write_text(const struct table *table, struct output *output)
{
    size_t count = table->column_count;
    AUTO_FREE struct text_column *columns = memory_new(count + 1, sizeof *columns);

    for (size_t i = 0; i < count; i++) {
        columns[i].width = utf8_length(table->names[i]);
        for (size_t row = 0; row < table_row_count(table); row++) {
            const struct table_cell *cell = table_at(table, row, i);
            size_t width = cell->text ? utf8_length(cell->text) : 1;

            columns[i].width = width > columns[i].width ? width : columns[i].width;
            columns[i].of_numbers |= cell->is_number;
        }
        write_padded(output, table->names[i], columns[i], i + 1 == count);
    }
    for (size_t row = 0; row < table_row_count(table); row++)
        for (size_t i = 0; i < count; i++)
            write_padded(output, table_at(table, row, i)->text, columns[i], i + 1 == count);
}

void table_write(const struct table *table, struct output *output, enum table_form form)
{
    (form == TABLE_TSV ? write_tsv : form == TABLE_JSON ? write_json : write_text)(table, output);
}

static void write_as_tsv(struct output *output, const void *table)
{
    write_tsv(table, output);
}

char *table_compose(const struct table *table)
{
    return output_compose(write_as_tsv, table);
}

bool table_print(const struct table *table, enum table_form form)
{
    struct output output;

    output_open(&output, STDOUT_FILENO);
    table_write(table, &output, form);
    return output_finish(&output);
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        free(table->names[i]);
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i].text);
    free(table->names);
    free(table->cells);
    *table = (struct table){0};
}
