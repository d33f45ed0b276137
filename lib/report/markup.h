/* The parts of a page of HTML. Only arguments that are called `text` may be a user's. */
#pragma once

#include "series/table.h"

/* Of findings, phases and the like. The tables beside a page have all rows. */
constexpr int MARKUP_MOST_ROWS = 300;

void markup_begin_page(struct output *output, const char *text);
void markup_end_page(struct output *output);

void markup_write(struct output *output, const char *markup);

/* `opening` is an element's name with its attributes. */
void markup_element(struct output *output, const char *opening, const char *text);

/* `opening` is markup that ends in the start of a <pre>. */
void markup_lines(struct output *output, const char *opening, const char *text);

/* Writes fragments of tplot, with only one copy of the style and scripts that they share. */
void markup_pictures(struct output *output, char *const *pictures, size_t count);

/* Writes a heading and how many rows there are, and opens a table up to its first <th>. */
void markup_begin_table(struct output *output, const char *heading, size_t rows, size_t most_shown);

/* Writes a table that has rows, under a heading. Columns with nothing in them are left out. */
void markup_table(struct output *output, const char *heading, const struct table *table);

/* Likewise, and frees it. */
void markup_table_and_free(struct output *output, const char *heading, struct table *table);
