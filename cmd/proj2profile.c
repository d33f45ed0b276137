#include "base/command.h"
#include "traces/proj_profile.h"

static const char help[] =
    "Usage: proj2profile [OPTION]... TRACE\n"
    "Sum up a Charm++ Projections trace, which is named by its .sts file or its folder.\n"
    "\n"
    "  -b, --by KEYS        entry (default): counts, bytes and time of each entry method;\n"
    "                       pe,entry: those on each PE; pe: where each PE's time went\n" TABLE_HELP
    "      --strict         exit with 1 if the trace is damaged or incomplete\n" COMMAND_HELP "\n"
    "Example: proj2profile --by pe jacobi.sts\n";

static enum proj_grouping grouping_of(const char *keys)
{
    static const char *const names[] = {"entry", "pe", "pe,entry|entry,pe"};

    for (enum proj_grouping grouping = 0; grouping <= PROJ_BY_PE_AND_ENTRY; grouping++)
        if (text_among(text_of(keys), names[grouping]))
            return grouping;
    command_misuse("--by takes entry, pe or pe,entry, not '%s'", keys);
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    enum proj_grouping grouping =
        option_value("--by") ? grouping_of(option_value("--by")) : PROJ_BY_ENTRY;
    enum table_form form = table_form_of_options();
    struct proj_trace trace;
    struct table table = {0};
    bool ok = proj_trace_open(&trace, operands) && proj_profile(&trace, grouping, &table) &&
              table_print(&table, form) && !trace.failed &&
              !(option_value("--strict") && trace.damaged);

    table_free(&table);
    proj_trace_close(&trace);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
