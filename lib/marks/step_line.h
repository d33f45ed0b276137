/* What the numbers in the line of a step say: which step it is, and who has printed it. */
#pragma once

#include "base/text.h"

constexpr int STEP_FRACTIONS = 4;

struct step_line {
    uint32_t identity;  /* a hash of its whole numbers, or 0 if it has none */
    int64_t number, of; /* the first of those, and M if that is "N/M" or "N of M"; else -1 */
    int64_t worker;     /* as in "rank 3" or "3: ", or -1 */
    double fractions[STEP_FRACTIONS]; /* the first numbers with a point, or 0 */
    bool is_counted;     /* `number` is what the pattern has captured as a count of steps */
    bool is_bar;         /* it is a progress bar, whose count is `number` */
    bool tells_a_result; /* it has a fraction, or a word such as "done" */
};

/* A drawing of a bar of tqdm has "[00:12<00:30, 1.2it/s]", or with no total "[00:12, 1.2it/s]". */
struct drawing {
    bool is_drawing;
    bool is_opening; /* its rate is "?", as the count has not yet risen */
    int64_t seconds; /* since the bar was opened, rounded down */
};

struct drawing drawing_of(struct text line);

/* Whether a drawing at `time` can be of a bar that was opened at `opened`, in microseconds. */
bool drawing_dates_from(struct drawing drawing, int64_t opened, int64_t time);

/* Numbers count from `match`, the start of what a pattern has matched in the line. */
struct step_line step_line_parse(struct text line, const char *match);

/* Takes the number from a count that a pattern has captured in the line. */
void step_line_count(struct step_line *step, struct text line, struct text count);
