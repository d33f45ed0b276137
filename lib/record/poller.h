/* Reads files of /proc again and again, and writes a stamped log of them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct poller {
    char *const *paths; /* ends in NULL */
    int64_t interval;   /* nanoseconds */
    long count;         /* of samples, or 0 for no end */
    char **keys;        /* "|"-separated lists of the "Key:" lines to put on one line, or NULL */
    size_t key_count;
    bool from_start; /* count the intervals from the second of the first sample, not from 1970 */
    bool resumes;    /* take no sample at once if stdout is a file that has some */
    bool with_paths; /* start each line with its file's path and a colon */
    bool changed;    /* leave out lines that the last sample had in the same place */
};

/* Writes to stdout. SIGALRM asks for a sample at once. False, and reported, if a file cannot be
 * read or the log written. */
bool poller_run(const struct poller *poller);
