#include "formats/convert.h"
#include "formats/cpu/cpu_summary.h"

static const char help[] =
    "Usage: mpstat2parsed [OPTION]... [FILE]...\n"
    "Turn CPU logs of mpstat or sar -u into PARSED_sys_util, or into a series.\n"
    "\n"
    "  -s, --series         write a series, with the date and every column\n"
    "      --summary        write a series with a row for each sample: cores, busy cores, shares\n"
    "      --cpus LIST      the CPUs of the summary, as 0-3,8 (default: all)\n"
    "      --parsed-to FILE with --series, also write PARSED_sys_util to a new file\n"
    "      --all-to FILE    also write the series' rows of CPU \"all\" to a new file\n" FILTER_HELP
    "\n"
    "Example: mpstat -P ALL 1 60 | mpstat2parsed --series | tplot -o cpu.png\n";

int main(int argc, char **argv)
{
    static bool chosen[MOST_CPUS];
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_CPU);
    const char *cpus = option_value("--cpus");
    const char *parsed_to = option_value("--parsed-to"), *all_to = option_value("--all-to");

    settings.summary = option_value("--summary");
    settings.parsed = !option_value("--series") && !settings.summary;
    settings.chosen_cpus = cpus ? chosen : NULL;
    if (cpus && !cpu_list_parse(cpus, chosen))
        command_misuse("--cpus takes a list such as 0-3,8, not '%s'", cpus);
    if (cpus && !settings.summary)
        command_misuse("--cpus goes with --summary");
    if (parsed_to && settings.parsed)
        command_misuse("--parsed-to goes with --series or --summary");
    settings.parsed_copy = parsed_to ? command_create(parsed_to) : 0;
    settings.side = all_to ? command_create(all_to) : 0;
    return convert_files(&settings, operands);
}
