/* The kinds of log that can be read. To add one, write its two functions in a file of its own,
 * declare them here and add a line to the table in dialects.c. */
#pragma once

#include "formats/filter.h"

/* Says for which families a line shows that a log is of this dialect; 0 if it does not. */
typedef unsigned dialect_recogniser(struct text line);

/* Reads the whole input, from its first line. `sign` is a copy of the line that was recognised. */
typedef void dialect_reader(struct filter *filter, struct text sign);

struct dialect {
    const char *name;
    dialect_recogniser *recognise;
    dialect_reader *read;
};

dialect_recogniser sysstat_recognise, mpstat_json_recognise, parsed_sys_util_recognise;
dialect_recogniser meminfo_recognise, free_recognise;
dialect_recogniser smi_query_recognise, smi_stats_recognise, smi_monitor_recognise;
dialect_recogniser smi_table_recognise;
dialect_recogniser proc_io_recognise, proc_interrupts_recognise, perf_stat_recognise;

dialect_reader sysstat_read, mpstat_json_read, parsed_sys_util_read;
dialect_reader meminfo_read, free_read;
dialect_reader smi_query_read, smi_stats_read, smi_monitor_read, smi_table_read;
dialect_reader proc_io_read, proc_interrupts_read, perf_stat_read;

/* Looks ahead for a line that shows a dialect of the filter's family, and marks the lines before it
 * as preamble. If there is none, it fails the input with the best reason it has. */
const struct dialect *dialect_find(struct input *input, const struct filter_settings *settings,
                                   struct text *sign);

/* Returns the dialect that a line shows, with its families, or NULL. */
const struct dialect *dialect_of(struct text line, unsigned *families);

/* The command that reads the first of these families. */
const char *dialect_command(unsigned families);
