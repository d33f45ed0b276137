#include <limits.h>
#include <math.h>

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

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    int64_t interval = MILLISECONDS(llround(1000 * option_number("--interval", 0.05, 86400, 1)));
    long count = option_integer("--count", 1, INT_MAX, 0);

    if (command_count(operands) > 1)
        command_misuse("name one file at most; the interval goes after -i");
    return cpu_log_run(*operands ? *operands : "/proc/stat", interval, count) ? EXIT_SUCCESS
                                                                              : EXIT_FAILURE;
}
