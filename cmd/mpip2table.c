#include <stdlib.h>

#include "base/command.h"
#include "profiles/mpip.h"

static const char help[] =
    "Usage: mpip2table [OPTION]... [FILE]...\n"
    "Make a scaling table of mpiP reports: the time in each MPI call, in all of them and of the\n"
    "run, for each count of ranks.\n"
    "\n" TABLE_HELP "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: mpip2table solver.*.mpiP\n";

enum { OPTION_STRICT = 256 };

static const struct option options[] = {
    {"strict", no_argument, NULL, OPTION_STRICT},
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static bool read_file(struct mpip *mpip, const char *path, bool strict)
{
    struct input input;

    if (!input_open(&input, path))
        return false;
    mpip_read(mpip, &input);
    input_close(&input);
    return !input.failed && !(strict && input.damaged);
}

int main(int argc, char **argv)
{
    enum table_form form = table_form_of_option(NULL);
    struct mpip mpip = {0};
    struct table table = {0};
    bool ok = true, strict = false;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'f')
            form = table_form_of_option(optarg);
        else
            strict = true;
    }
    for (char **path = command_files(argv); *path; path++)
        ok &= read_file(&mpip, *path, strict);
    if (mpip.count) {
        mpip_tabulate(&mpip, &table);
        ok &= table_print(&table, form);
    }
    table_free(&table);
    mpip_free(&mpip);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
