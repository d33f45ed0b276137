#include "base/command.h"
#include "process/block_table.h"

static const char help[] =
    "Usage: blocks2table [OPTION]... [FILE]...\n"
    "Add up the time and the memory change of each named block, and of the whole run. A FILE is\n"
    "the procmon_HOST_PID.txt of a process; its .blocks file is found beside it.\n"
    "\n" TABLE_HELP "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: blocks2table procmon_*.txt\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    enum table_form form = table_form_of_options();
    struct block_table totals = {0};
    struct table table = {0};
    bool ok = true;

    for (char **path = command_files(operands); *path; path++)
        ok &= block_table_read(&totals, *path);
    bool has_rows = ok || totals.run.calls > 0 || totals.count > 0;

    block_table_finish(&totals, &table);
    ok &= has_rows && table_print(&table, form) && !(option_value("--strict") && totals.damaged);
    table_free(&table);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
