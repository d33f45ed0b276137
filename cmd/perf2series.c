#include "formats/convert.h"

static const char help[] =
    "Usage: perf2series [OPTION]... [FILE]...\n"
    "Turn logs of perf stat -I, plain or CSV, into a series of each event's count and rate.\n"
    "\n" FILTER_HELP "\n"
    "Example: perf stat -I 1000 -o perf.log make; perf2series perf.log | tplot -y rate_per_s -o p.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_PERF);

    return convert_files(&settings, operands);
}
