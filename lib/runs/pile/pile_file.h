/* One file of a pile of logs, and what a reading of it has shown. */
#pragma once

#include "base/period.h"
#include "formats/dialect.h"
#include "marks/mark_rules.h"
#include "series/metrics.h"

/* One of its tables. */
struct piece {
    enum family family;
    const struct subject *subject; /* or NULL */
    bool is_marks, is_reversed;
    struct period period;
    int64_t step; /* the mean time between two samples, in microseconds */
    struct names keys,
        columns; /* the first values of its keys, and the columns that have numbers */
    const struct pile_file *twin; /* that has measured the same, and counts in its place; or NULL */
};

struct pile_file {
    char *path;  /* by which it is opened */
    char *name;  /* by which the user knows it */
    char *label; /* of the lines that are meant, where those of several tasks are mixed; or NULL */
    bool is_named; /* it was an operand, and not just in a folder */
    struct filter_settings settings;
    char *zone;     /* in which it is read; the pile's at first */
    bool is_placed; /* the user has given its zone */

    const char *kind; /* "vmstat log"; NULL if it is not recognised */
    bool is_output;   /* of a program, with stamps */
    long matches;     /* lines of that which match a rule */
    bool has_failed;
    struct log_traits traits;
    struct piece *pieces;
    size_t piece_count;
    struct period period;
    int64_t step;
    char *notes; /* of its readers, a line each; or NULL */

    char *host;   /* or NULL */
    char *fault;  /* why it is passed over, or NULL */
    char *apart;  /* why it is not on the common time axis, or NULL */
    char *remark; /* how it has been put there, or NULL */
};

/* Reads the file with its settings and zone, which replaces what an earlier reading has shown. */
void pile_file_read(struct pile_file *file, const struct mark_rule *rules, size_t rule_count);

/* Whether it is on the common time axis, as far as is known. */
static inline bool pile_file_counts(const struct pile_file *file)
{
    return !file->fault && !file->apart;
}

void pile_file_free(struct pile_file *file);
