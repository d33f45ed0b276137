#include "formats/cpu/cpu_summary.h"
#include "formats/options.h"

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

enum { OPTION_PARSED_TO = OPTION_OWN, OPTION_ALL_TO, OPTION_SUMMARY, OPTION_CPUS };

static const struct option options[] = {
    {"series", no_argument, NULL, 's'},
    {"summary", no_argument, NULL, OPTION_SUMMARY},
    {"cpus", required_argument, NULL, OPTION_CPUS},
    {"parsed-to", required_argument, NULL, OPTION_PARSED_TO},
    {"all-to", required_argument, NULL, OPTION_ALL_TO},
    FILTER_OPTIONS,
};

int main(int argc, char **argv)
{
    static bool chosen[MOST_CPUS];
    struct filter_settings settings = {.family = FAMILY_CPU, .parsed = true};
    const char *parsed_to = NULL, *all_to = NULL;

    for (int option; (option = filter_option(argc, argv, options, help, &settings)) != -1;) {
        if (option == 's' || option == OPTION_SUMMARY) {
            settings.parsed = false;
            settings.summary |= option == OPTION_SUMMARY;
        } else if (option == OPTION_CPUS) {
            if (!cpu_list_parse(optarg, chosen))
                command_misuse("--cpus takes a list such as 0-3,8, not '%s'", optarg);
            settings.chosen_cpus = chosen;
        } else {
            *(option == OPTION_PARSED_TO ? &parsed_to : &all_to) = optarg;
        }
    }
    if (settings.chosen_cpus && !settings.summary)
        command_misuse("--cpus goes with --summary");
    if (parsed_to && settings.parsed)
        command_misuse("--parsed-to goes with --series or --summary");
    settings.parsed_copy = parsed_to ? command_create(parsed_to) : 0;
    settings.side = all_to ? command_create(all_to) : 0;
    return convert_files(&settings, command_files(argv));
}
