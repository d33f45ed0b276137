/* Runs logs through a filter, and takes the options that all filters share. */
#pragma once

#include <pthread.h>

#include "base/command.h"
#include "formats/filter.h"

/* Reads `filter->input`, which is open, to its end and closes it. */
void convert_input(struct filter *filter);

/* Reads a list of paths, or stdin if it is empty, and writes to stdout. Returns the exit status. */
int convert_files(const struct filter_settings *settings, char **paths);

/* Reads an open log and writes to a descriptor, and closes both. Returns whether all went well. */
bool convert_log(struct input *log, const struct filter_settings *settings, int descriptor);

/* convert_log in a thread of its own, which writes into a pipe. */
struct conversion {
    struct input *log;
    const struct filter_settings *settings;
    struct input series; /* the other end */
    int descriptor;
    pthread_t thread;
};

/* The caller then reads as much of `series` as it wants. */
void conversion_start(struct conversion *conversion, struct input *log,
                      const struct filter_settings *settings);

/* Stops the filter, unless it has more tables to write. Returns whether all went well. */
bool conversion_end(struct conversion *conversion);

#define FILTER_HELP                                                                                \
    "      --tz ZONE        the zone of the log's clock (default: TZ)\n"                           \
    "      --date DATE      when the log starts, if it has no date or an ambiguous one\n"          \
    "      --interval SECS  time between samples that have no stamp (default: 1)\n"                \
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP

/* The settings that those options give. */
struct filter_settings filter_settings_of_options(enum family family);

/* Reads an option, if it is given, as --date is read: into the start of `time`. */
void filter_time_of_option(const char *name, struct timeline_settings *time);

/* The family that --table names, or 0 if that is not given. */
enum family filter_table_of_option(void);

/* The bytes in the unit that --unit names, or 0 if that is not given. */
double filter_unit_of_option(void);
