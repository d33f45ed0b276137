/* What the files of a run say about the run as a whole, whichever version recorded it. */
#pragma once

#include <stdint.h>

#include "formats/run_files.h"

struct run_facts {
    long format;
    char *zone;         /* a value for TZ */
    int64_t start, end; /* microseconds of Unix time, or 0 if not known */
    char *host, *pname; /* or NULL */
};

/* Makes the run's zone
 * the process's own. False, and reported, if the run is of a later format than this version
 * knows. */
bool run_facts_read(struct run_facts *facts, const struct run_files *files);

void run_facts_free(struct run_facts *facts);
