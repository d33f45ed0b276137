/* What the text reports of mpstat, sar, iostat and pidstat share: a banner with the date, and lines
 * that are no rows. */
#pragma once

#include "formats/filter.h"

struct sysstat_banner {
    struct text host, day;
    struct date date; /* DATE_NONE if it could not be read */
    int cpus;         /* or 0 */
};

/* "Linux 6.1.0 (node)  01/02/27  _x86_64_  (2 CPU)", perhaps after the half line of a killed run.
 */
bool sysstat_banner_parse(struct text line, struct sysstat_banner *banner);

/* If a log's first line is a banner whose date is in the locale's order, looks ahead for hints at
 * the locale. */
void sysstat_banner_weigh_date(struct filter *filter, struct text line);

/* If a line is a banner, begins a run of the timeline and the CPUs, and returns true. */
bool sysstat_banner_take(struct filter *filter, struct text line);

/* Takes the time with which a line starts. Where ts(1) has put a stamp before it, that too. */
struct text sysstat_take_time(struct text *rest, struct stamp *stamp);

/* Whether what follows the time is a header: that has a word such as %usr where rows have numbers.
 */
bool sysstat_is_header(struct text rest);

/* Whether a header has a name such as %usr, kbmemfree or rxpck/s. */
bool sysstat_names_a_rate(struct text names);

/* Whether a line, after any time, is an average, a comment or the note of a restart. */
bool sysstat_is_remark(struct text rest);
