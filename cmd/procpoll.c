#include <limits.h>
#include <math.h>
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
    "  -H, --with-filename  start each line with the name of its file, as grep does\n"
    "  -k, --keys LIST      keep only these \"Key:\" lines, on one line with the time\n" COMMAND_HELP
    "\n"
    "Example: procpoll -c 60 /proc/meminfo | meminfo2used\n";

int main(int argc, char **argv)
{
    static struct poller poller;

    poller.paths = command_parse(argc, argv, help);
    poller.interval = MILLISECONDS(llround(1000 * option_number("--interval", 0.001, 86400, 1)));
    poller.count = option_integer("--count", 1, INT_MAX, 0);
    poller.changed = option_value("--changed");
    poller.with_paths = option_value("--with-filename");
    poller.from_start = option_value("--from-start");
    poller.resumes = option_value("--resume");
    for (const struct given *option = options_given(); option->name; option++) {
        if (!option_is(option, "--keys"))
            continue;
        char *keys = *APPEND(poller.keys, poller.key_count) = memory_format("%s", option->value);

        for (char *comma = keys; (comma = strchr(comma, ','));)
            *comma = '|';
    }
    if (poller.changed && poller.keys)
        command_misuse("give --changed or --keys, not both");
    if (!*poller.paths)
        command_misuse("name a file to poll, such as /proc/meminfo");
    return poller_run(&poller) ? EXIT_SUCCESS : EXIT_FAILURE;
}
