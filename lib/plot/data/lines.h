/* How lines are alike, and their order. */
#pragma once

#include "plot/data/dataset.h"

/* Returns 0 for lines that are alike. The first three of these also give an order. */
typedef int line_comparer(const struct line *a, const struct line *b);

line_comparer lines_compare_entities, lines_compare_quantities, lines_compare_runs;
line_comparer lines_compare_units, lines_compare_totals;

/* For qsort on pointers to lines: the order of the panels, and the order within a panel. */
int lines_compare_requests(const void *left, const void *right);
int lines_compare_in_panel(const void *left, const void *right);

/* Whether nothing but their files tells two lines apart. */
bool lines_are_twins(const struct line *a, const struct line *b);

/* A total or a limit is what the other lines are measured against. */
bool line_is_capacity(const struct line *line);

/* Whether it is of a log that is drawn whole beside a run, in panels of its own. */
bool line_is_of_unknown_log(const struct line *line);
