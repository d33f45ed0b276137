#include "formats/options.h"

static const char help[] =
    "Usage: irq2series [OPTION]... [FILE]...\n"
    "Turn polled /proc/interrupts and /proc/softirqs into a series of rates by CPU and source.\n"
    "\n"
    "  -a, --all            write only the sums: of each source, and of each CPU\n" FILTER_HELP "\n"
    "Example: procpoll -c 60 /proc/interrupts | irq2series | tplot -w source=all -o irq.png\n";

static const struct option options[] = {
    {"all", no_argument, NULL, 'a'},
    FILTER_OPTIONS,
};

int main(int argc, char **argv)
{
    struct filter_settings settings = {.family = FAMILY_INTERRUPTS};

    while (filter_option(argc, argv, options, help, &settings) != -1)
        settings.totals_only = true;
    return convert_files(&settings, command_files(argv));
}
