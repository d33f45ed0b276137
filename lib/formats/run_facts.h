/* What the files of a run say about the run as a whole, whichever version recorded it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct run_facts {
	long format;
	char *zone;         /* a value for TZ */
	int64_t start, end; /* microseconds of Unix time, or 0 if not known */
	char *host, *pname; /* or NULL */
};

/* Reads the files, known by their prefixes, of a list that ends in NULL. It makes the run's zone
 * the process's own. False, and reported, if the run is of a later format than this version knows.
 */
bool run_facts_read(struct run_facts *facts, char *const *paths);

void run_facts_free(struct run_facts *facts);
