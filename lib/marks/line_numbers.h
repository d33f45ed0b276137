/* Numbers amid the words of a program's output, and what they are called there. */
#pragma once

#include <math.h>

#include "base/text.h"

struct line_number {
    double value;  /* NaN for a date, a version, "1,024" and the like, and for "nan" */
    bool is_whole; /* digits alone */
    bool is_other; /* a date, a version or the like */
    bool is_nan;   /* it is written "nan" or "inf" */
};

/* Takes the number with which padded text starts. False if there is none. */
bool line_number_take(struct text *rest, struct line_number *number);

/* Takes the text up to the next number, and that. The digits of "conv2d" are none. */
bool line_number_next(struct text *rest, struct text *before, struct line_number *number);

/* Takes the "/M" of "N/M", or the like, and returns M; or -1. */
int64_t line_take_total(struct text *rest);

struct label {
    struct text word;   /* "residual" of "Final residual = ", or nothing */
    struct text phrase; /* "Final residual" */
    char separator;     /* '=', ':' or ' ' */
};

/* Of a number, in the text that comes before it. */
struct label label_before(struct text text);

/* Whether a word is what programs call their steps, or their simulated time. */
bool label_counts_steps(struct text word);
bool label_is_time(struct text word);

/* Whether it is what they call a round of several steps. */
bool label_counts_rounds(struct text word);
