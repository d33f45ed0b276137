/* What the first rows of someone's own table have in one column. */
#pragma once

#include "formats/tables/measures.h"

constexpr int ROWS_WEIGHED = 300;

/* All zeros but for the name is an empty one. */
struct tally {
    const char *name;
    int rows, filled, stamps, times_of_day, dates, numbers, integers, changes;
    int figures; /* cells that measure something, but not as one number in a known unit */
    bool is_odd; /* a number has a unit or marks of thousands */
    const struct measure *measure; /* beside the first number that has one */
    char unit[16];                 /* or what stands there and is not known */
    bool has_doubt;                /* a number is like 1.234 */
    bool has_comma;                /* as a decimal mark */
    char *last;                    /* the last cell, which its owner frees */
    double first;
    int falls, counts_up; /* its number, from one row to the next */
    int below_first;
    int clocks, odd_seconds; /* numbers that could be HHMMSS, and those of no whole minute */
    uint32_t hashes[ROWS_WEIGHED];
};

/* Adds the padded cell of another row. `decimal_mark` may be 0. A date that shows whether the day
 * comes first sets `day_first`. */
void tally_add(struct tally *tally, struct text field, char decimal_mark, int *day_first);

/* Whether its values come round again and again, as do the names of rows that take turns. */
bool tally_takes_turns(const struct tally *tally);

static inline bool tally_is_mostly(int count, const struct tally *tally)
{
    return 2 * count > tally->filled;
}
