/* The fields of a padded line, found sixteen bytes at a time, for lines whose shapes vary too much
 * for layouts.h. */
#pragma once

#include "base/text.h"

/* Separators besides those of CSV: any run of blanks; and a tab, or two blanks or more. */
constexpr int SEPARATOR_BLANKS = ' ';
constexpr int SEPARATOR_GAPS = 1;

/* Stores up to `room` fields, without the blanks and quotes around them, and returns how many the
 * line has. */
size_t fields_split(struct text line, char separator, struct text *fields, size_t room);
