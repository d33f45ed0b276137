/* Runs logs through a filter. */
#pragma once

#include <pthread.h>

#include "formats/filter.h"

/* Reads `filter->input`, which is open, to its end and closes it. */
void convert_input(struct filter *filter);

/* Reads a list of paths, or stdin if it is empty, and writes to stdout. Returns the exit status. */
int convert_files(const struct filter_settings *settings, char **paths);

/* Reads an open log and writes to a descriptor, and closes both. Returns whether all went well. */
bool convert_log(struct input *log, const struct filter_settings *settings, int descriptor);

/* convert_log in a thread of its own, which writes into a pipe. */
struct conversion {
    struct input *log;
    const struct filter_settings *settings;
    struct input series; /* the other end */
    int descriptor;
    pthread_t thread;
};

/* The caller then reads as much of `series` as it wants. */
void conversion_start(struct conversion *conversion, struct input *log,
                      const struct filter_settings *settings);

/* Stops the filter, unless it has more tables to write. Returns whether all went well. */
bool conversion_end(struct conversion *conversion);
