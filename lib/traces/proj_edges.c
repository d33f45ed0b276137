/* The messages of a trace, summed up for each pair of entries. */

#include "base/memory.h"
#include "base/names.h"
#include "base/utf8.h"
#include "traces/proj_views.h"

struct edge {
    int from, to;
    double messages, remote, critical, bytes;
    double latency, least_latency, most_latency;
};

struct edges {
    struct names pairs;
    struct edge *all;
    size_t count;
};

static struct edge *edge_of(struct edges *edges, int from, int to)
{
    int pair[2 + TEXT_PADDING / sizeof(int)] = {from, to};
    size_t number = names_number(&edges->pairs, (struct text){(char *)pair, 2 * sizeof *pair});

    if (number == edges->count)
        *APPEND(edges->all, edges->count) =
            (struct edge){from, to, .least_latency = INFINITY, .most_latency = -INFINITY};
    return &edges->all[number];
}

static void add_messages(struct edges *edges, const struct proj_graph *graph, size_t log)
{
    for (size_t i = 0; i < graph->pes[log].run_count; i++) {
        const struct proj_run *run = &graph->pes[log].runs[i];
        const struct proj_send *message = proj_cause(graph, run);

        if (!message)
            continue;
        struct edge *edge = edge_of(edges, message->sender, run->entry);
        double latency = (double)(run->start - message->time);

        edge->messages++;
        edge->remote += run->source != log;
        edge->bytes += message->bytes;
        edge->latency += latency;
        edge->least_latency = latency < edge->least_latency ? latency : edge->least_latency;
        edge->most_latency = latency > edge->most_latency ? latency : edge->most_latency;
    }
}

static int by_messages(const void *first, const void *second)
{
    const struct edge *a = first, *b = second;

    if (a->messages != b->messages)
        return a->messages > b->messages ? -1 : 1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

/* Returns a new array, with the most messages first. */
static struct edge *sum_edges(const struct proj_graph *graph, size_t *count)
{
    struct edges edges = {0};
    size_t length;
    AUTO_FREE struct proj_step *steps = proj_critical_path(graph, &length);

    for (size_t log = 0; log < graph->trace->log_count; log++)
        add_messages(&edges, graph, log);
    for (size_t i = 0; i < length; i++)
        if (steps[i].message)
            edge_of(&edges, steps[i].message->sender, steps[i].run->entry)->critical++;
    names_free(&edges.pairs);
    SORT(edges.all, edges.count, by_messages);
    *count = edges.count;
    return edges.all;
}

void proj_tabulate_edges(const struct proj_graph *graph, struct table *table)
{
    size_t count;
    AUTO_FREE struct edge *edges = sum_edges(graph, &count);

    table_add_columns(table,
                      "from_entry entry message_count remote_count critical_count size_bytes "
                      "min_latency_s mean_latency_s max_latency_s name");
    for (size_t i = 0; i < count; i++) {
        const struct edge *edge = &edges[i];
        const double figures[] = {
            edge->from == PROJ_NO_ENTRY ? (double)NAN : edge->from,
            edge->to,
            edge->messages,
            edge->remote,
            edge->critical,
            edge->bytes,
            edge->least_latency / MICROS,
            edge->latency / edge->messages / MICROS,
            edge->most_latency / MICROS,
        };
        AUTO_FREE char *name = memory_format("%s -> %s", proj_entry_name(graph->trace, edge->from),
                                             proj_entry_name(graph->trace, edge->to));

        for (size_t j = 0; j < COUNT(figures); j++)
            table_add_rounded(table, figures[j], 6);
        table_add_text(table, name);
    }
}

/* Writes an amount in the largest of up to four units that it reaches. They are `step` apart. */
static void write_amount(struct output *output, double amount, double step,
                         const char *const *units)
{
    int unit = 0;

    for (; unit < 3 && units[unit + 1] && fabs(amount) >= 999.5; unit++)
        amount /= step;
    output_format(output, fabs(amount) < 999.5 ? "%.3g %s" : "%.0f %s", amount, units[unit]);
}

static const char *const time_units[4] = {"µs", "ms", "s"};
static const char *const size_units[4] = {"B", "KiB", "MiB", "GiB"};

/* Writes a name, up to its parameters or in full, escaped for a DOT string. */
static void write_name(struct output *output, const char *name, bool in_full)
{
    AUTO_FREE char *clean = utf8_clean(name);

    for (const char *at = clean; *at && (in_full || *at != '(' || at == clean); at++)
        output_format(output, *at == '&' ? "%camp;" : strchr("\"\\", *at) ? "\\%c" : "%c", *at);
}

struct node {
    double time;
    bool shown;
};

static void write_node(struct output *output, struct proj_trace *trace, int entry, double time)
{
    output_format(output, "  %d [label=\"", entry);
    write_name(output, proj_entry_name(trace, entry), false);
    if (entry != PROJ_NO_ENTRY) {
        output_format(output, "\\n");
        write_amount(output, time, 1000, time_units);
    }
    output_format(output, "\", tooltip=\"");
    write_name(output, proj_entry_name(trace, entry), true);
    output_format(output, "\"];\n");
}

static void write_nodes(struct output *output, const struct proj_graph *graph,
                        const struct edge *edges, size_t count)
{
    size_t entry_count = graph->trace->entry_count;
    AUTO_FREE struct node *nodes = memory_new(entry_count + 1, sizeof *nodes); /* by id + 1 */

    for (const struct proj_pe *pe = graph->pes; pe < graph->pes + graph->trace->log_count; pe++)
        for (size_t i = 0; i < pe->run_count; i++)
            nodes[pe->runs[i].entry + 1].time += (double)(pe->runs[i].end - pe->runs[i].start);
    for (size_t i = 0; i < count; i++)
        nodes[edges[i].from + 1].shown = nodes[edges[i].to + 1].shown = true;
    for (int entry = PROJ_NO_ENTRY; entry < (int)entry_count; entry++)
        if (nodes[entry + 1].shown || nodes[entry + 1].time > 0)
            write_node(output, graph->trace, entry, nodes[entry + 1].time);
}

static void write_edge(struct output *output, const struct edge *edge, double most_messages)
{
    output_format(output, "  %d -> %d [label=\" %.0f × ", edge->from, edge->to, edge->messages);
    write_amount(output, edge->bytes / edge->messages, 1024, size_units);
    output_format(output, "\\n ");
    write_amount(output, edge->latency / edge->messages, 1000, time_units);
    output_format(output, "\", penwidth=%.1f%s];\n", 1 + 2 * sqrt(edge->messages / most_messages),
                  edge->critical > 0 ? ", color=\"#d55e00\"" : "");
}

void proj_write_dot(const struct proj_graph *graph, struct output *output)
{
    size_t count;
    AUTO_FREE struct edge *edges = sum_edges(graph, &count);

    output_format(output,
                  "digraph messages {\n"
                  "  graph [label=\"\\nBoxes: time in the entry.  Arrows: messages × mean size, "
                  "mean latency; orange on the critical path.\", "
                  "fontname=\"sans-serif\", fontsize=9, fontcolor=\"#666666\"];\n"
                  "  node [shape=box, style=\"rounded,filled\", color=\"#0072b2\", "
                  "fillcolor=\"#eaf3f9\", fontname=\"sans-serif\", fontsize=11];\n"
                  "  edge [color=\"#999999\", fontname=\"sans-serif\", fontsize=9];\n");
    write_nodes(output, graph, edges, count);
    for (size_t i = 0; i < count; i++)
        write_edge(output, &edges[i], edges[0].messages);
    output_format(output, "}\n");
}
