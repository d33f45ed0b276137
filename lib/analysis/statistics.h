/* Statistics of the lines of series, over the run and for each name of its marks, in one pass. */
#pragma once

#include "analysis/scopes.h"
#include "base/instant.h"
#include "series/catalogue.h"
#include "series/table.h"

/* The caller sets what stands before `scopes`, and leaves the rest zero. */
struct statistics {
    struct catalogue catalogue;
    const struct marks *marks;
    struct instant start, end;

    struct scopes scopes; /* are set up by the first row */
    struct measured_line **lines;
    size_t line_count;
    size_t file_count;
    size_t memory; /* bytes in use */
    bool disordered;
};

/* Reads a series to its end, into the statistics that are its context. */
series_consumer statistics_read;

/* Fills an empty table, with numbers of that many digits. False, and reported, if the selection
 * names what no series has. */
bool statistics_tabulate(const struct statistics *statistics, struct table *table, int digits);

void statistics_free(struct statistics *statistics);
