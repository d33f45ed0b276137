#include "formats/convert.h"

static const char help[] =
    "Usage: io2series [OPTION]... [FILE]...\n"
    "Turn polled /proc/diskstats and /proc/net/dev into a series of each active device's\n"
    "traffic, and the machine's.\n"
    "\n"
    "  -a, --all            write only the machine's rows, whose source is \"all\"\n" FILTER_HELP
    "\n"
    "Example: procpoll -c 60 /proc/diskstats /proc/net/dev | io2series -a | tplot -o io.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_IO);

    settings.totals_only = option_value("--all");
    return convert_files(&settings, operands);
}
