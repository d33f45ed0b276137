#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/command.h"
#include "process/proc.h"
#include "record/node_sensors.h"

static const char help[] =
    "Usage: nodepoll [OPTION]...\n"
    "Write a series of the machine's InfiniBand and NFS traffic, power and CPU clock.\n"
    "\n"
    "  -i, --interval SECS  time between samples (default: 1)\n"
    "  -c, --count N        stop after N samples (default: never)\n"
    "      --check          only exit with 0 if there is anything to read\n"
    "      --root DIR       read copies of /sys and /proc under DIR\n" COMMAND_HELP "\n"
    "Example: nodepoll -c 60 | tstat\n";

int main(int argc, char **argv)
{
    if (*command_parse(argc, argv, help))
        command_misuse("there are no operands");
    int64_t interval = MILLISECONDS(llround(1000 * option_number("--interval", 0.01, 86400, 1)));
    long count = option_integer("--count", 1, INT_MAX, 0);

    proc_root = option_value("--root") ? option_value("--root") : proc_root;
    return (option_value("--check") ? node_sensors_exist() : node_sensors_poll(interval, count))
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
