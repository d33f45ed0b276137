#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/command.h"
#include "base/memory.h"
#include "record/poller.h"

static const char help[] =
    "Usage: procpoll [OPTION]... FILE...\n"
    "Read files of /proc at an interval, and write each sample after a line with its time.\n"
    "\n"
    "  -i, --interval SECS  time between samples (default: 1)\n"
    "      --from-start     count intervals from the first sample, not on the clock\n"
    "      --resume         take none at once if stdout is a file that has some already\n"
    "  -c, --count N        stop after N samples (default: never)\n"
    "      --changed        leave out lines that are as in the last sample\n"
    "  -k, --keys LIST      keep only these \"Key:\" lines, on one line with the time\n" COMMAND_HELP
    "\n"
    "Example: procpoll -c 60 /proc/meminfo | meminfo2used\n";

enum { OPTION_CHANGED = 256, OPTION_FROM_START, OPTION_RESUME };

static const struct option options[] = {
    {"interval", required_argument, NULL, 'i'},
    {"count", required_argument, NULL, 'c'},
    {"changed", no_argument, NULL, OPTION_CHANGED},
    {"from-start", no_argument, NULL, OPTION_FROM_START},
    {"resume", no_argument, NULL, OPTION_RESUME},
    {"keys", required_argument, NULL, 'k'},
    COMMAND_OPTIONS,
};

int main(int argc, char **argv)
{
    static struct poller poller = {.interval = NANOS};

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'i') {
            poller.interval =
                MILLISECONDS(llround(1000 * command_number("--interval", 0.001, 86400)));
        } else if (option == 'c') {
            poller.count = command_integer("--count", 1, INT_MAX);
        } else if (option == OPTION_CHANGED) {
            poller.changed = true;
        } else if (option == OPTION_FROM_START) {
            poller.from_start = true;
        } else if (option == OPTION_RESUME) {
            poller.resumes = true;
        } else {
            char *keys = *APPEND(poller.keys, poller.key_count) = memory_format("%s", optarg);

            for (char *comma = keys; (comma = strchr(comma, ','));)
                *comma = '|';
        }
    }
    if (poller.changed && poller.keys)
        command_misuse("give --changed or --keys, not both");
    if (optind == argc)
        command_misuse("name a file to poll, such as /proc/meminfo");
    poller.paths = argv + optind;
    return poller_run(&poller) ? EXIT_SUCCESS : EXIT_FAILURE;
}
