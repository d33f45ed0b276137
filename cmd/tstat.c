#include <stdlib.h>

#include "analysis/statistics.h"
#include "base/command.h"

static const char help[] =
    "Usage: tstat [OPTION]... [FILE]...\n"
    "Give count, mean, min, median, p95, max, trend and integral of each column and key of series.\n"
    "\n"
    "  -y, --columns LIST   only these columns or sums: power_w,user_pct=usr_pct+nice_pct\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: cpu=0,4-7\n"
    "  -k, --key COLUMN     take this column as a key too\n"
    "  -m, --marks FILE     also for each phase, step and block of this series of marks\n"
    "      --start TIME     from this time: 90s, 5min, 14:30, '2027-01-02 14:30:00', @SECONDS\n"
    "      --end TIME       and up to this one\n"
    "      --tz ZONE        the zone of those times (default: TZ)\n" TABLE_HELP
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: smi2series gpu.csv | tstat -y power_w\n";

enum { OPTION_START = 256, OPTION_END, OPTION_TZ, OPTION_STRICT };

static const struct option options[] = {
    SELECTION_OPTIONS,
    {"marks", required_argument, NULL, 'm'},
    {"start", required_argument, NULL, OPTION_START},
    {"end", required_argument, NULL, OPTION_END},
    {"tz", required_argument, NULL, OPTION_TZ},
    {"strict", no_argument, NULL, OPTION_STRICT},
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static struct selection selection;
static struct marks marks;
static bool strict;

static bool read_file(struct statistics *statistics, const char *path)
{
    struct input input;

    if (!input_open(&input, path))
        return false;
    statistics_read(statistics, &input);
    input_close(&input);
    return !input.failed && !(strict && input.damaged);
}

int main(int argc, char **argv)
{
    const char *start = NULL, *end = NULL, *format = NULL;
    struct table table = {0};
    bool ok = true;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'm')
            ok &= marks_load(&marks, optarg);
        else if (option == OPTION_START || option == OPTION_END)
            *(option == OPTION_START ? &start : &end) = optarg;
        else if (option == OPTION_TZ)
            command_zone();
        else if (option == OPTION_STRICT)
            strict = true;
        else if (option == 'f')
            format = optarg;
        else
            selection_take_option(&selection, option, optarg);
    }
    enum table_form form = table_form_of_option(format);
    struct statistics statistics = {.catalogue.selection = &selection,
                                    .marks = &marks,
                                    .start = instant_of_option(start),
                                    .end = instant_of_option(end)};

    for (char **path = command_files(argv); *path && ok; path++)
        ok = read_file(&statistics, *path);
    ok = ok && statistics_tabulate(&statistics, &table, form == TABLE_TEXT ? 4 : 10) &&
         table_print(&table, form);
    table_free(&table);
    statistics_free(&statistics);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
