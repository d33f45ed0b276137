/* Writes PARSED_sys_util: a line for each sample, in which every CPU has a fixed place. */
#pragma once

#include "formats/filter.h"

/* Tells how many CPUs the machine has, so that one that starts offline gets a place too. */
void parsed_cpus_expect(struct filter *filter, int count);

/* Takes one CPU's values at the timeline's time. Within a sample, CPUs come in rising order. */
void parsed_cpus_add(struct filter *filter, int cpu, const char *line, struct cell usr,
                     struct cell idle);

void parsed_cpus_close(struct filter *filter);
