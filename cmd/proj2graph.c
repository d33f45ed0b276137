#include <unistd.h>

#include "formats/convert.h"
#include "traces/proj_views.h"

static const char help[] =
    "Usage: proj2graph [OPTION]... TRACE\n"
    "Write each message of a Charm++ Projections trace, from the entry that sent it to the one it\n"
    "started. The trace is named by its .sts file or its folder.\n"
    "\n"
    "  -c, --critical-path  write the chain of entries that decided when the run ended\n"
    "  -d, --dot            sum the messages by entry, as a graph for Graphviz\n"
    "  -s, --summary        the same as a table\n"
    "  -f, --format FORM    of that table: tsv, json or text (default: text on a terminal)\n"
    "  -z, --from-zero      count time from the program's start, as the logs do\n"
    "      --date DATE      when the program started (default: as the .sts file tells)\n"
    "      --tz ZONE        the zone of that date (default: TZ)\n"
    "      --strict         exit with 1 if the trace is damaged or incomplete\n" COMMAND_HELP "\n"
    "Example: proj2graph --dot jacobi.sts | dot -Tsvg >messages.svg\n";

static bool write_view(const struct proj_graph *graph, const struct timeline_settings *time,
                       enum table_form form)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    if (option_value("--summary")) {
        proj_tabulate_edges(graph, &table);
        table_write(&table, &output, form);
        table_free(&table);
    } else if (option_value("--dot")) {
        proj_write_dot(graph, &output);
    } else {
        (option_value("--critical-path") ? proj_write_path : proj_write_messages)(
            graph, proj_origin(graph->trace, time), &output);
    }
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(0);
    enum table_form form = table_form_of_options();
    struct proj_trace trace;
    struct proj_graph graph;

    settings.time.has_start |= option_value("--from-zero") != NULL;
    if (!!option_value("--critical-path") + !!option_value("--dot") + !!option_value("--summary") >
        1)
        command_misuse("give only one of --critical-path, --dot and --summary");
    if (option_value("--format") && !option_value("--summary"))
        command_misuse("--format is for --summary");
    bool ok = proj_trace_open(&trace, operands);

    if (ok) {
        ok = proj_graph_read(&graph, &trace) && write_view(&graph, &settings.time, form) &&
             !trace.failed && !(settings.strict && trace.damaged);
        proj_graph_free(&graph);
    }
    proj_trace_close(&trace);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
