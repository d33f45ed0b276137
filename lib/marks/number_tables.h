/* Finds tables of numbers under a header in the lines of one stream. */
#pragma once

#include "marks/trend.h"

constexpr int MOST_TABLE_COLUMNS = 32;

/* All rows of one width. */
struct number_table {
    char *names[MOST_TABLE_COLUMNS]; /* all NULL if no header has come */
    struct trend trends[MOST_TABLE_COLUMNS];
    bool is_ambiguous; /* some of the rows are under another header, or none */
    bool first_name_varies;
};

/* All zeros is empty. */
struct number_tables {
    struct number_table by_width[MOST_TABLE_COLUMNS + 1];
    char *line_before; /* if it may be a header */
};

void number_tables_add(struct number_tables *tables, struct text line, int64_t time);

/* Returns a new pattern for the rows of a width. `captures` gives by column the names of groups;
 * the first may only be captured if it is whole. */
char *number_table_pattern(size_t width, char *const *captures);

void number_tables_free(struct number_tables *tables);
