#include "base/command.h"
#include "profiles/profile_table.h"

static const char help[] =
    "Usage: prof2table [OPTION]... [FILE]...\n"
    "Add up the output of gprof or perf report --stdio, or collapsed stacks, into one table of routines.\n"
    "\n"
    "  -O, --operations FILE  add MFLOPS, from a perf report of floating-point events or a table\n"
    "                       of name, calls and operations; may be given several times\n"
    "  -s, --seconds SECS   the CPU time of all samples, for a profile of cycles or stacks\n" TABLE_HELP
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: gprof ./solver gmon.out | prof2table\n";

static struct profile_table profiles;

static bool read_file(const char *path, bool of_operations)
{
    struct input input;

    if (!input_open(&input, path))
        return false;
    if (of_operations)
        profile_read_operations(&profiles.operations, &input);
    else
        profile_table_read(&profiles, &input);
    return input_close(&input) && !(option_value("--strict") && input.damaged);
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    enum table_form form = table_form_of_options();
    struct table table = {0};
    bool ok = true;

    profiles.seconds = option_number("--seconds", 1e-6, 1e12, 0);
    for (const struct given *option = options_given(); option->name; option++)
        ok &= !option_is(option, "--operations") || read_file(option->value, true);
    for (char **path = command_files(operands); *path; path++)
        ok &= read_file(*path, false);
    if (profiles.sum.names.count) {
        profile_table_fill(&profiles, &table);
        ok &= table_print(&table, form);
    }
    table_free(&table);
    profile_table_free(&profiles);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
