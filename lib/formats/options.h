/* The options that all filters share. */
#pragma once

#include "base/command.h"
#include "formats/convert.h"

/* A command numbers its own long options from OPTION_OWN. */
enum { OPTION_TZ = 256, OPTION_DATE, OPTION_INTERVAL, OPTION_STRICT, OPTION_OWN };

#define FILTER_OPTIONS                                                                             \
    {"tz", required_argument, NULL, OPTION_TZ}, {"date", required_argument, NULL, OPTION_DATE},    \
        {"interval", required_argument, NULL, OPTION_INTERVAL},                                    \
        {"strict", no_argument, NULL, OPTION_STRICT}, COMMAND_OPTIONS
#define FILTER_HELP                                                                                \
    "      --tz ZONE        the zone of the log's clock (default: TZ)\n"                           \
    "      --date DATE      when the log starts, if it has no date or an ambiguous one\n"          \
    "      --interval SECS  time between samples that have no stamp (default: 1)\n"                \
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP

/* As command_option, but it takes the shared options into `settings` and returns only the rest. */
int filter_option(int argc, char **argv, const struct option *options, const char *help,
                  struct filter_settings *settings);

/* Reads an option's argument as --date takes it, into the start of `time`. A wrong one is misuse.
 */
void filter_parse_time(const char *option, const char *text, struct timeline_settings *time);
