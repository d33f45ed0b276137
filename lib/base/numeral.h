/* Numbers as people and spreadsheets write them: "1,234.5", "1.234,5", "1 234", "45 %". */
#pragma once

#include "base/input.h"

struct numeral {
    double value;
    struct text unit; /* what follows the number */
    char mark;        /* the decimal mark that it proves, or 0 */
    bool is_grouped;  /* it has marks between thousands */
    /* It is like 1,234 or 1.234, and the decimal mark is not known. `value` is then 1.234. */
    bool is_ambiguous;
};

/* Reads the number with which a field starts. `mark` is the file's decimal mark, or 0. */
bool numeral_parse(struct text field, char mark, struct numeral *numeral);

/* Looks ahead for the decimal mark of a table. Returns 0 if no cell proves one, or cells disagree.
 * Programs write a point, so that needs no proof unless semicolons separate. */
char numeral_find_mark(struct input *input, char separator);

/* Fails the input for an ambiguous number. */
void numeral_refuse(struct input *input, struct text field);
