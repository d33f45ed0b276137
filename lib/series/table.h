/* A small table with no time, such as a summary, and the forms in which it is written. */
#pragma once

#include "base/output.h"

enum table_form { TABLE_TSV, TABLE_JSON, TABLE_TEXT };

struct table_cell {
    char *text; /* not escaped; NULL if missing */
    bool is_number;
    /* Of a figure in words: its value, in a unit such as "MiB" or "". Else the unit is NULL. */
    const char *unit;
    double value;
};

/* All zeros is a table with no columns. Cells are added from left to right, row after row. */
struct table {
    char **names;
    size_t column_count;
    size_t users_from, users_to; /* the columns that have their names from the user's runs */
    struct table_cell *cells;
    size_t cell_count;
};

#define TABLE_HELP                                                                                 \
    "  -f, --format FORM    tsv, json or text (default: text on a terminal, else tsv)\n"

/* The form that --format names, or the default. A wrong one ends the program. */
enum table_form table_form_of_options(void);

void table_add_column(struct table *table, const char *name);

/* Adds one that is named by the user. All such must be neighbours. */
void table_add_users_column(struct table *table, const char *name);

/* Adds columns, from a list with blanks between their names. */
void table_add_columns(struct table *table, const char *names);

/* Adds a copy of any text, or for NULL a missing cell. */
void table_add_text(struct table *table, const char *text);

/* Adds a number, rounded to about `digits` significant ones but never before the point. One that is
 * not finite is missing. */
void table_add_number(struct table *table, double value, int digits);

/* Adds a number with all the digits that a program is likely to have printed. */
void table_add_exactly(struct table *table, double value);

/* Adds a number rounded to at most 6 decimals, with no exponent, which sort -n would not take. */
void table_add_rounded(struct table *table, double value, unsigned decimals);

/* Adds a number in words, such as "12 MiB", to a table that is only for people. */
void table_add_figure(struct table *table, const char *words);

/* Adds a time, given in microseconds, as Unix seconds. */
void table_add_time(struct table *table, int64_t time);

static inline bool table_column_is_users(const struct table *table, size_t column)
{
    return column >= table->users_from && column < table->users_to;
}

static inline size_t table_row_count(const struct table *table)
{
    return table->column_count ? table->cell_count / table->column_count : 0;
}

static inline const struct table_cell *table_at(const struct table *table, size_t row,
                                                size_t column)
{
    return &table->cells[row * table->column_count + column];
}

/* TSV follows the rules of a series. JSON is an array with an object for each row, and null for
 * what is missing. Text is in aligned columns. */
void table_write(const struct table *table, struct output *output, enum table_form form);

/* Returns the TSV as a new string. */
char *table_compose(const struct table *table);

/* Writes to stdout, and closes that. False, and reported, if it fails. */
bool table_print(const struct table *table, enum table_form form);

/* Leaves it empty. */
void table_free(struct table *table);
