/* Lets proc_io.c pass over the lines of interrupts in a log that has both. */
#pragma once

#include "base/text.h"

/* Whether a word is like the labels of interrupts: a number, or capitals. */
bool interrupts_is_label(struct text word);

/* Whether a line is a header or a row of /proc/interrupts or /proc/softirqs. */
bool interrupts_is_line(struct text line);
