/* The forms in which the messages of a trace are written. `origin` is the Unix time of its start,
 * in microseconds. */
#pragma once

#include "series/table.h"
#include "traces/proj_graph.h"

/* A series with a row for each message, at the time at which it started its entry. */
void proj_write_messages(const struct proj_graph *graph, int64_t origin, struct output *output);

/* A series with a row for each run on the critical path. */
void proj_write_path(const struct proj_graph *graph, int64_t origin, struct output *output);

/* The sums for each pair of entries: into an empty table, or as Graphviz DOT. */
void proj_tabulate_edges(const struct proj_graph *graph, struct table *table);
void proj_write_dot(const struct proj_graph *graph, struct output *output);
