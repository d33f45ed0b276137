/* Cells without an exponent, for columns of microseconds that sort -n must understand. */
#pragma once

#include "base/number.h"
#include "series/table.h"

/* Adds a number rounded to at most 6 decimals. One that is not finite is missing. */
static inline void table_add_rounded(struct table *table, double value, unsigned decimals)
{
    char digits[NUMBER_ROOM + 1] = "-";

    if (!(fabs(value) < 1e15)) {
        table_add_number(table, value, 15);
        return;
    }
    *number_put_rounded(digits + (value < 0), fabs(value), decimals) = 0;
    table_add_figure(table, digits + (strcmp(digits, "-0") == 0));
}
