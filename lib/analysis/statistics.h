/* Statistics of the lines of series, over the run and for each name of its marks, in one pass. */
#pragma once

#include "analysis/scopes.h"
#include "base/instant.h"
#include "series/listener.h"
#include "series/router.h"
#include "series/table.h"

/* The caller sets what stands before `scopes`, and leaves the rest zero. */
struct statistics {
    struct catalogue catalogue;
    const struct marks *marks;
    size_t most_names; /* of those, how many of the longest count; or 0 for all */
    struct instant start, end;

    struct scopes scopes; /* are set up by the first row */
    struct measured_line **lines;
    size_t line_count;
    size_t file_count;
    size_t memory; /* bytes in use */
    /* Of the series that is being read. */
    struct router router;
    bool is_uneven, disordered;
};

/* Takes the start and the end from the facts of a folder, where there are none. */
void statistics_adopt_times(struct statistics *statistics, const struct facts *facts);

/* Reads a series to its end, into the statistics that are its context. */
series_consumer statistics_read;

/* Likewise, beside other consumers. */
struct series_listener statistics_listener(struct statistics *statistics);

/* Fills an empty table, with numbers of that many digits. False, and reported, if the selection
 * names what no series has. */
bool statistics_tabulate(const struct statistics *statistics, struct table *table, int digits);

void statistics_free(struct statistics *statistics);
