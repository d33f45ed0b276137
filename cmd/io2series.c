#include "formats/options.h"

static const char help[] =
    "Usage: io2series [OPTION]... [FILE]...\n"
    "Turn polled /proc/diskstats and /proc/net/dev into a series of each active device's\n"
    "traffic, and the machine's.\n"
    "\n"
    "  -a, --all            write only the machine's rows, whose source is \"all\"\n" FILTER_HELP
    "\n"
    "Example: procpoll -c 60 /proc/diskstats /proc/net/dev | io2series -a | tplot -o io.png\n";

static const struct option options[] = {
    {"all", no_argument, NULL, 'a'},
    FILTER_OPTIONS,
};

int main(int argc, char **argv)
{
    struct filter_settings settings = {.family = FAMILY_IO};

    while (filter_option(argc, argv, options, help, &settings) != -1)
        settings.totals_only = true;
    return convert_files(&settings, command_files(argv));
}
