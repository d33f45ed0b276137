#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/command.h"
#include "process/proc.h"
#include "record/gpus/gpu_poller.h"

static const char help[] =
    "Usage: gpupoll [OPTION]...\n"
    "Read the GPUs of NVIDIA, AMD or Intel again and again, and write them as nvidia-smi's CSV.\n"
    "\n"
    "  -i, --interval SECS  read all twice in so long, and the load six times (default: 1)\n"
    "  -p, --processes      write the processes on the GPUs\n"
    "  -c, --count N        stop after N samples (default: never)\n"
    "      --check          only exit with 0 if there may be a GPU to read\n"
    "      --root DIR       read copies of /sys, /proc and /dev under DIR\n" COMMAND_HELP "\n"
    "Example: gpupoll | smi2series\n";

int main(int argc, char **argv)
{
    if (*command_parse(argc, argv, help))
        command_misuse("there are no operands");
    struct gpu_poller poller = {
        .period = MILLISECONDS(llround(500 * option_number("--interval", 0.25, 86400, 1))),
        .count = option_integer("--count", 1, INT_MAX, 0),
        .of_processes = option_value("--processes")};

    proc_root = option_value("--root") ? option_value("--root") : proc_root;
    return (option_value("--check") ? gpu_poller_is_possible() : gpu_poller_run(&poller))
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
