/* The options that all filters share. */
#pragma once

#include "base/command.h"
#include "formats/convert.h"

#define FILTER_HELP                                                                                \
    "      --tz ZONE        the zone of the log's clock (default: TZ)\n"                           \
    "      --date DATE      when the log starts, if it has no date or an ambiguous one\n"          \
    "      --interval SECS  time between samples that have no stamp (default: 1)\n"                \
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP

/* The settings that those options give. */
struct filter_settings filter_settings_of_options(enum family family);

/* Reads an option, if it is given, as --date is read: into the start of `time`. */
void filter_time_of_option(const char *name, struct timeline_settings *time);
