/* Writes one row for each sample of CPUs: how busy a chosen set of them was, and the machine. */
#pragma once

#include "formats/cpu/cpu_values.h"
#include "formats/filter.h"

/* Sets the flags of the CPUs in a list such as "0-3,8". False if it is no such list. */
bool cpu_list_parse(const char *list, bool chosen[MOST_CPUS]);

struct cpu_summary *cpu_summary_open(struct filter *filter);

/* Ends the log's current run, and starts one on a machine of `count` CPUs (0 if unknown). */
void cpu_summary_begin_run(struct cpu_summary *summary, int count);

/* Writes a row of nan at the end of the filter's gap. */
void cpu_summary_add_gap(struct cpu_summary *summary);

/* Takes a row at the timeline's time; `values` is NULL for a CPU that is offline. */
void cpu_summary_add(struct cpu_summary *summary, int cpu, const char *line,
                     const struct cell *values);
