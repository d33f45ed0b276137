#include "formats/options.h"

static const char help[] =
    "Usage: perf2series [OPTION]... [FILE]...\n"
    "Turn logs of perf stat -I, plain or CSV, into a series of each event's count and rate.\n"
    "\n" FILTER_HELP "\n"
    "Example: perf stat -I 1000 -o perf.log make; perf2series perf.log | tplot -y rate_per_s -o p.png\n";

static const struct option options[] = {FILTER_OPTIONS};

int main(int argc, char **argv)
{
    struct filter_settings settings = {.family = FAMILY_PERF};

    filter_option(argc, argv, options, help, &settings);
    return convert_files(&settings, command_files(argv));
}
