#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/command.h"
#include "record/cpu_log.h"

static const char help[] =
    "Usage: cpupoll [OPTION]... [FILE]\n"
    "Write how busy each CPU is, as mpstat -P ALL does, from /proc/stat or FILE.\n"
    "\n"
    "  -i, --interval SECS  time between samples (default: 1)\n"
    "  -c, --count N        stop after N samples, with their average (default: never)\n" COMMAND_HELP
    "\n"
    "Example: cpupoll -c 60 | mpstat2parsed --series | tplot -o cpu.png\n";

static const struct option options[] = {
    {"interval", required_argument, NULL, 'i'},
    {"count", required_argument, NULL, 'c'},
    COMMAND_OPTIONS,
};

int main(int argc, char **argv)
{
    int64_t interval = NANOS;
    long count = 0;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'i')
            interval = MILLISECONDS(llround(1000 * command_number("--interval", 0.05, 86400)));
        else
            count = command_integer("--count", 1, INT_MAX);
    }
    if (argc - optind > 1)
        command_misuse("name one file at most; the interval goes after -i");
    const char *path = optind < argc ? argv[optind] : "/proc/stat";

    return cpu_log_run(path, interval, count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
