/* The lines of perf stat -I, plain or with any separator. perf-stat(1) gives the order of fields:
 * time, CPU or thread, count, unit, event, time counted, its share, and a metric. */
#pragma once

#include "base/number.h"

enum perf_scope {
    PERF_WHOLE,
    PERF_CPUS, /* a CPU, or a core, die, socket or node */
    PERF_THREADS,
};

enum perf_count {
    PERF_DIGITS, /* at most 16 digits, and nothing else */
    PERF_MARKED, /* with thousands marks or decimals, or longer */
    PERF_NOT_COUNTED,
    PERF_NOT_SUPPORTED,
};

/* The layout of a row. */
struct perf_row {
    struct span seconds, fraction;
    enum perf_scope scope;
    struct span key; /* 3 for CPU3, S0-D0-C1, or name-pid */
    enum perf_count form;
    struct span count;
    unsigned decimals;
    struct span event; /* with its cgroup, if it has one */
    struct cell running;
    bool ran_throughout; /* 100%, for which the plain form prints no share */
    struct cell per_cycle;
};

enum perf_line { PERF_OTHER_LINE, PERF_NO_COUNT, PERF_ROW };

/* Makes a layout of a row. PERF_NO_COUNT is for a line of perf's that has no count of an interval:
 * a further metric, or part of the summary. */
enum perf_line perf_row_parse(struct text line, bool cut, struct perf_row *row);

/* The count, or NaN. */
double perf_row_count(const char *line, const struct perf_row *row);

static inline int64_t perf_row_nanos(const char *line, const struct perf_row *row)
{
    return number_of_digits(text_at(line, row->seconds)) * 1000000000 +
           number_of_digits(text_at(line, row->fraction));
}
