
#include "formats/convert.h"

static const char help[] =
    "Usage: meminfo2used [OPTION]... [FILE]...\n"
    "Turn logs of /proc/meminfo, free or sar -r into a series of the memory in use.\n"
    "\n"
    "  -u, --unit UNIT      the unit of free's numbers: B, KiB, MiB, GiB, kB or MB\n" FILTER_HELP
    "\n"
    "Example: procpoll -c 60 /proc/meminfo | meminfo2used | tplot -o memory.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_MEMORY);

    return convert_files(&settings, operands);
}
