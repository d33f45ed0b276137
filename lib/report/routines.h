/* The top routines of a profile, for a report. */
#pragma once

#include "series/reader.h"
#include "series/table.h"

struct routine_row {
    char *source, *part; /* "run" and "all", "phase" and its name, or "rank" and its number */
    bool is_python;
    double seconds, share;
    char *name;
    size_t place; /* among those of its part, from 0 */
};

/* All zeros is none. */
struct routines {
    struct routine_row *all;
    size_t count;
};

/* Adds a table of prof2table(1), or a profile.table of telemetry_series.sh(1), to the routines that
 * are its context. */
series_consumer routines_read;

/* Fills an empty table. */
void routines_tabulate(const struct routines *routines, struct table *table);

/* Fills an empty table for people, with one language: of the whole run, or of its parts. */
void routines_describe(const struct routines *routines, struct table *table, bool of_python,
                       bool of_parts);

void routines_free(struct routines *routines);
