#include "base/command.h"
#include "profiles/mpip.h"

static const char help[] =
    "Usage: mpip2table [OPTION]... [FILE]...\n"
    "Make a scaling table of mpiP reports: the time in each MPI call, in all of them and of the\n"
    "run, for each count of ranks.\n"
    "\n" TABLE_HELP "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: mpip2table solver.*.mpiP\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    enum table_form form = table_form_of_options();
    struct mpip mpip = {0};
    struct table table = {0};
    struct input input;
    bool ok = true;

    for (char **path = command_files(operands); *path; path++) {
        input_open(&input, *path);
        mpip_read(&mpip, &input);
        ok &= input_close(&input) && !(option_value("--strict") && input.damaged);
    }
    if (mpip.count) {
        mpip_tabulate(&mpip, &table);
        ok &= table_print(&table, form);
    }
    table_free(&table);
    mpip_free(&mpip);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
