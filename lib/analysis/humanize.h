/* Figures and prose for people. `.text` of a phrase lasts to the end of the expression it is in. */
#pragma once

#include "series/table.h"

struct phrase {
    char text[40];
    double value;     /* that it stands for */
    const char *unit; /* of that value */
};

/* "0.35 s", "14.6 s", "12 min 3 s", "5 h 20 min", "6 d 23 h" */
struct phrase humanize_seconds(double seconds);

/* "512 MiB", "1.92 GiB" */
struct phrase humanize_mib(double mib);

/* "840 J", "15.1 kJ", "13.1 kWh" */
struct phrase humanize_joules(double joules);

/* "0.04", "1.4", "12.5", "128" */
struct phrase humanize_number(double number);

/* A number of any size and sign: "2.314", "-48465", "6.341e-06" */
struct phrase humanize_metric(double number);

/* A share from 0 to 1: "12%", "<1%" */
struct phrase humanize_share(double share);

/* A figure in the unit in which a column's name ends. All of these are "-" for NaN. */
struct phrase humanize_column(const char *column, double value);

/* Adds a cell that keeps the value, by which a page sorts it. */
void humanize_add(struct table *table, struct phrase phrase);

/* Adds cells to a table, as numbers or in words for the units of their columns. */
void humanize_add_figures(struct table *table, const double *figures, size_t count, bool in_words);

/* Cuts text to `most` characters, of which the last three are then dots. */
void humanize_shorten(char *text, size_t most);

/* Writes `label`, and after it text that is formatted as by printf, cleaned, and broken into lines
 * that start under its first word. */
[[gnu::format(printf, 3, 4)]] void humanize_paragraph(struct output *output, const char *label,
                                                      const char *format, ...);
