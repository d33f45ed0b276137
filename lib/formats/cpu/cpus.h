/* Where the readers of CPU logs hand in their rows. */
#pragma once

#include "formats/filter.h"

enum cpu_value {
    CPU_USR,
    CPU_NICE,
    CPU_SYS,
    CPU_IOWAIT,
    CPU_IRQ,
    CPU_SOFT,
    CPU_STEAL,
    CPU_GUEST,
    CPU_GNICE,
    CPU_IDLE,
    CPU_VALUES,
};

enum { CPU_ALL = -1, MOST_CPUS = 65536 };

/* The names that sysstat's versions give each value, without the "%", as "|"-separated lists. */
extern const char *const cpu_value_names[CPU_VALUES];

void cpus_open(struct filter *filter);
void cpus_end_file(struct filter *filter);
void cpus_close(struct filter *filter);

/* Tells how many CPUs the machine has, where the log says so. */
void cpus_expect(struct filter *filter, int count);

/* Whether a word names a CPU: "all", or a number of at most eight digits. */
bool cpus_is_label(struct text word);

/* Takes one CPU's row at the timeline's time. The label and the line are padded. */
void cpus_add(struct filter *filter, struct text label, const char *line,
              const struct cell values[CPU_VALUES]);
