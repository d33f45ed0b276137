/* A table with no time as horizontal bars. With several keys, each value of the first gets a bar
 * stacked from its rows, unless that key is entry or pid. Otherwise each row gets a bar stacked
 * from the chosen columns. */
#pragma once

#include "plot/layout/legend.h"

constexpr int MOST_BARS = 64;
constexpr int MOST_BAR_PARTS = 12;

struct bar {
    const char *label;
    double parts[MOST_BAR_PARTS]; /* in the order of the legend */
    double sum;
    double whole; /* the total that the sum is part of, such as a run's time; or NaN */
};

struct bars {
    struct bar *all;
    size_t count, omitted;
    struct legend legend; /* the parts, and then the whole if there is one */
    size_t part_count;
    char *axis_title; /* "Time (s) by ranks" */
    double most;      /* the largest of the sums and the wholes */
};

constexpr int WHOLE_GREY = 0xd0d0d0;

/* Makes at most `room` bars of a dataset whose lines are cells of tables. False, and reported, if
 * it has nothing for them; they must be freed either way. */
bool bars_arrange(struct bars *bars, struct dataset *dataset, size_t room);

void bars_free(struct bars *bars);
