#include "base/memory.h"
#include "formats/convert.h"

static const char help[] =
    "Usage: meminfo2used [OPTION]... [FILE]...\n"
    "Turn logs of /proc/meminfo, free or sar -r into a series of the memory in use.\n"
    "\n"
    "  -u, --unit UNIT      the unit of free's numbers: B, KiB, MiB or GiB\n" FILTER_HELP "\n"
    "Example: procpoll -c 60 /proc/meminfo | meminfo2used | tplot -o memory.png\n";

static double bytes_in(const char *unit)
{
    static const char *const units[] = {"b|bytes", "k|kib", "m|mib", "g|gib"};

    for (size_t i = 0; i < COUNT(units); i++)
        if (text_among(text_of(unit), units[i]))
            return 1 << 10 * i;
    command_misuse("--unit takes B, KiB, MiB or GiB, not '%s'", unit);
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_MEMORY);

    settings.free_unit = option_value("--unit") ? bytes_in(option_value("--unit")) : 0;
    return convert_files(&settings, operands);
}
