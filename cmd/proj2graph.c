#include <stdlib.h>
#include <unistd.h>

#include "formats/options.h"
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

static const struct option options[] = {
    {"critical-path", no_argument, NULL, 'c'},
    {"dot", no_argument, NULL, 'd'},
    {"summary", no_argument, NULL, 's'},
    {"from-zero", no_argument, NULL, 'z'},
    {"date", required_argument, NULL, OPTION_DATE},
    {"tz", required_argument, NULL, OPTION_TZ},
    {"strict", no_argument, NULL, OPTION_STRICT},
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static struct filter_settings settings;
static int view; /* the letter of its option, or 0 for the messages */
static enum table_form form;

static bool write_view(const struct proj_graph *graph)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    if (view == 's') {
        proj_tabulate_edges(graph, &table);
        table_write(&table, &output, form);
        table_free(&table);
    } else if (view == 'd') {
        proj_write_dot(graph, &output);
    } else {
        (view == 'c' ? proj_write_path : proj_write_messages)(
            graph, proj_origin(graph->trace, &settings.time), &output);
    }
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    const char *format = NULL;

    for (int option; (option = filter_option(argc, argv, options, help, &settings)) != -1;) {
        if (option == 'f')
            format = optarg;
        else if (option == 'z')
            settings.time.has_start = true;
        else if (view && view != option)
            command_misuse("give only one of --critical-path, --dot and --summary");
        else
            view = option;
    }
    if (format && view != 's')
        command_misuse("--format is for --summary");
    form = table_form_of_option(format);

    struct proj_trace trace;
    struct proj_graph graph;
    bool ok = proj_trace_open(&trace, argv);

    if (ok) {
        ok = proj_graph_read(&graph, &trace) && write_view(&graph) && !trace.failed &&
             !(settings.strict && trace.damaged);
        proj_graph_free(&graph);
    }
    proj_trace_close(&trace);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
