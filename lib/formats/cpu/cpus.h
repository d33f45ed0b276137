/* Takes the rows of all readers of CPU logs, and writes the tables that were asked for. */
#pragma once

#include "formats/cpu/cpu_values.h"
#include "formats/filter.h"

/* The names that sysstat's versions give each value, without the "%", as "|"-separated lists. */
extern const char *const cpu_value_names[CPU_VALUES];

/* Call this before the first row of each file. It does nothing in a filter of another family. */
void cpus_open(struct filter *filter);

/* Tells how many CPUs the machine has, where the log says so. */
void cpus_expect(struct filter *filter, int count);

/* Whether a word names a CPU: "all", or a number of at most eight digits. */
bool cpus_is_label(struct text word);

/* Takes one CPU's row at the timeline's time. The label and the line are padded. */
void cpus_add(struct filter *filter, struct text label, const char *line,
              const struct cell values[CPU_VALUES]);
