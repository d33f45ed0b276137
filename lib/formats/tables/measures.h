/* Units as people write them, in a header or beside a number. */
#pragma once

#include "base/text.h"

struct measure {
    const char *spellings; /* as measure_plain_name makes them, joined by "|" */
    const char *suffix;    /* of the column that it gives: "_mib" */
    double size;           /* in that column's unit */
};

/* Returns a name in small letters, with "_" between its words, as a new string: "Rate (MB/s)" is
 * "rate_mb_per_s". */
char *measure_plain_name(struct text name);

/* The measure of a unit, or NULL. */
const struct measure *measure_of_unit(struct text unit);

/* Cuts the unit off a plain name, if it ends in one, and returns its measure; or NULL. A unit that
 * could be a word, such as "min", counts only if it `was_in_brackets`. */
const struct measure *measure_take(char *name, bool was_in_brackets);

/* What a number in one measure is to be multiplied by for a column of another; 0 if they are of two
 * quantities. */
double measure_factor(const struct measure *from, const struct measure *column);

/* The measure of a unit beside a number. In a column that is named for memory, "1.2G" is in GiB, as
 * free -h writes it. */
const struct measure *measure_of_cell(struct text unit, const char *column);
