#include <stdlib.h>

#include "base/command.h"
#include "profiles/profile_table.h"

static const char help[] =
    "Usage: prof2table [OPTION]... [FILE]...\n"
    "Add up the output of gprof or of perf report --stdio into one table of routines.\n"
    "\n"
    "  -O, --operations FILE  add MFLOPS, from a perf report of floating-point events or a table\n"
    "                       of name, calls and operations; may be given several times\n"
    "  -s, --seconds SECS   the CPU time of all samples, for a profile of cycles\n" TABLE_HELP
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: gprof ./solver gmon.out | prof2table\n";

enum { OPTION_STRICT = 256 };

static const struct option options[] = {
    {"operations", required_argument, NULL, 'O'},
    {"seconds", required_argument, NULL, 's'},
    {"strict", no_argument, NULL, OPTION_STRICT},
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static struct profile_table profiles;
static bool damaged;

static bool read_file(const char *path, bool of_operations)
{
    struct input input;

    if (!input_open(&input, path))
        return false;
    if (of_operations)
        profile_read_operations(&profiles.operations, &input);
    else
        profile_table_read(&profiles, &input);
    input_close(&input);
    damaged |= input.damaged > 0;
    return !input.failed;
}

int main(int argc, char **argv)
{
    enum table_form form = table_form_of_option(NULL);
    struct table table = {0};
    bool ok = true, strict = false;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'O')
            ok &= read_file(optarg, true);
        else if (option == 's')
            profiles.seconds = command_number("--seconds", 1e-6, 1e12);
        else if (option == 'f')
            form = table_form_of_option(optarg);
        else
            strict = true;
    }
    for (char **path = command_files(argv); *path; path++)
        ok &= read_file(*path, false);
    if (profiles.sum.names.count) {
        profile_table_fill(&profiles, &table);
        ok &= table_print(&table, form);
    }
    table_free(&table);
    profile_table_free(&profiles);
    return ok && !(strict && damaged) ? EXIT_SUCCESS : EXIT_FAILURE;
}
