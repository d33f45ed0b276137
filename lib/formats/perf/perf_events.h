/* Writes the series of perf's events: tells which counter a row is of, and pairs instructions with
 * cycles. */
#pragma once

#include "formats/filter.h"
#include "formats/perf/perf_rows.h"

/* Begins an interval of so many seconds, or NaN, that ends at Unix microseconds. */
void perf_events_begin_interval(struct filter *filter, int64_t end, double seconds);

/* When the latest interval ended. */
int64_t perf_events_end(const struct filter *filter);

/* Takes a row of that interval. */
void perf_events_add(struct filter *filter, const char *line, const struct perf_row *row);
