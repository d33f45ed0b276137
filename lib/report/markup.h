/* The parts of a page of HTML. Only arguments that are called `text` may be a user's. */
#pragma once

#include "series/table.h"

/* The tables beside a page have all rows. */
constexpr int MARKUP_MOST_ROWS = 300;
constexpr int MARKUP_FOLDED_FROM_ROWS = 25;

void markup_begin_page(struct output *output, const char *text);
void markup_end_page(struct output *output);

void markup_write(struct output *output, const char *markup);

/* `opening` is an element's name with its attributes. */
void markup_element(struct output *output, const char *opening, const char *text);

/* `opening` is markup that ends in the start of a <pre>. */
void markup_lines(struct output *output, const char *opening, const char *text);

/* Writes a table that has rows, under a heading. Columns with nothing in them are left out. */
void markup_table(struct output *output, const char *heading, const struct table *table);

/* Likewise, and frees it. */
void markup_table_and_free(struct output *output, const char *heading, struct table *table);
