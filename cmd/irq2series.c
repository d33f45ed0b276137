#include "formats/convert.h"

static const char help[] =
    "Usage: irq2series [OPTION]... [FILE]...\n"
    "Turn polled /proc/interrupts and /proc/softirqs into a series of rates by CPU and source.\n"
    "\n"
    "  -a, --all            write only the sums: of each source, and of each CPU\n" FILTER_HELP "\n"
    "Example: procpoll -c 60 /proc/interrupts | irq2series | tplot -w source=all -o irq.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_INTERRUPTS);

    settings.totals_only = option_value("--all");
    return convert_files(&settings, operands);
}
