/* A comparison in words and tables. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/humanize.h"

/* "step: Epoch" or "whole run", as a new string. */
char *difference_label(const struct difference *difference);

/* One of its two values, for people. */
struct phrase difference_value(const struct difference *difference, double value);

/* Returns new strings: what it comes to, in one sentence; and how many runs count and which were
 * slowed, or NULL. */
char *comparison_sum_up(const struct comparison *comparison);
char *comparison_qualify(const struct comparison *comparison);

/* Fills an empty table. */
void comparison_tabulate(const struct comparison *comparison, struct table *table);

/* Fills an empty table for people. Past `most` rows, only those with a change are kept. */
void comparison_describe(const struct comparison *comparison, struct table *table, size_t most);

/* Writes the sentence, with any qualification. */
void comparison_write_opening(const struct comparison *comparison, struct output *output);

/* Writes the changed facts and that table. */
void comparison_write(const struct comparison *comparison, struct output *output, size_t most);
