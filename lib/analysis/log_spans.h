/* The times that several logs cover, to see whether they can be of one run. */
#pragma once

#include "analysis/weighting.h"

/* All zeros is empty. */
struct log_spans {
    struct log_span {
        char *name;
        struct period period;
    } *all;
    size_t count;
};

/* Adds a period to the log of that name. One that ends before it starts is none. */
void log_spans_add(struct log_spans *spans, const char *name, struct period period);

/* Gives the period of all, and frees them. False, and reported, if they are parted by more than
 * `longest_pause` seconds, and by more than they cover. */
bool log_spans_close(struct log_spans *spans, double longest_pause, struct period *whole);
