/* The metrics that a program has printed, such as its loss, each summed up. */
#pragma once

#include "base/names.h"
#include "base/period.h"
#include "series/reader.h"
#include "series/table.h"

constexpr int LAST_VALUES = 8;

struct output_metric {
    long count;
    double first, least, greatest;
    double last[LAST_VALUES]; /* a ring, whose next place is `count` */
};

/* All zeros is empty. */
struct output_metrics {
    struct names names; /* not escaped */
    struct output_metric *all;
};

/* Adds the rows of a series of log2metrics that are not before `from`. */
void output_metrics_read(struct output_metrics *metrics, struct series_reader *reader,
                         int64_t from);

/* NaN if that is what the program printed last. */
static inline double output_metric_last(const struct output_metric *metric)
{
    return metric->last[(metric->count - 1) % LAST_VALUES];
}

/* The standard deviation of its last values about their trend; NaN if they are too few. */
double output_metric_scatter(const struct output_metric *metric);

/* Fills an empty table, in figures or with at most `most` rows for people. */
void output_metrics_tabulate(const struct output_metrics *metrics, struct table *table);
void output_metrics_describe(const struct output_metrics *metrics, struct table *table,
                             size_t most);

void output_metrics_free(struct output_metrics *metrics);
