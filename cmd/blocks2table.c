#include <stdlib.h>

#include "base/command.h"
#include "process/block_table.h"

static const char help[] =
    "Usage: blocks2table [OPTION]... [FILE]...\n"
    "Add up the time and the memory change of each named block, and of the whole run. A FILE is\n"
    "the procmon_HOST_PID.txt of a process; its .blocks file is found beside it.\n"
    "\n" TABLE_HELP "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: blocks2table procmon_*.txt\n";

enum { OPTION_STRICT = 256 };

static const struct option options[] = {
    TABLE_OPTIONS,
    {"strict", no_argument, NULL, OPTION_STRICT},
    COMMAND_OPTIONS,
};

int main(int argc, char **argv)
{
    enum table_form form = table_form_of_option(NULL);
    struct block_table totals = {0};
    struct table table = {0};
    bool strict = false, ok = true;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == OPTION_STRICT)
            strict = true;
        else
            form = table_form_of_option(optarg);
    }
    for (char **path = command_files(argv); *path; path++)
        ok &= block_table_read(&totals, *path);
    bool has_rows = ok || totals.run.calls > 0 || totals.count > 0;

    block_table_finish(&totals, &table);
    ok &= has_rows && table_print(&table, form);
    table_free(&table);
    return ok && !(strict && totals.damaged) ? EXIT_SUCCESS : EXIT_FAILURE;
}
