/* One line of comma-separated values, as nvidia-smi writes it or a spreadsheet saves it again. */
#pragma once

#include "base/text.h"

/* Which of comma, semicolon and tab separates the fields of this line. */
char csv_separator(struct text line);

/* Stores up to `room` fields, without the blanks and quotes around them, and returns how many the
 * line has. Doubled quotes inside a field are left as they are. */
size_t csv_split(struct text line, char separator, struct text *fields, size_t room);
