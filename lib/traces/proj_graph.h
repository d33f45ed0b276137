/* The messages of a trace: which run of an entry sent each, and which it started. */
#pragma once

#include "traces/proj_trace.h"

struct proj_send {
    int64_t time;
    int32_t event;
    uint32_t bytes;
    uint32_t runs_begun; /* runs on its PE so far; the sender, if any, is the last */
    int32_t sender;      /* an entry, or PROJ_NO_ENTRY */
    uint16_t entry;
    bool ambiguous; /* another send has the same event */

    /* For is_resumed: the last log + 1 in which it started a run, and the first element there. */
    uint32_t reached_log, reached_element;
};

/* An interval in which a PE ran one entry without a break. */
struct proj_run {
    int64_t start, end;
    uint32_t source;  /* the number of the log that has its send */
    int32_t send;     /* the send's event; after matching its index, or PROJ_UNKNOWN */
    uint32_t element; /* a hash of the array index */
    uint16_t entry;
    uint16_t bytes_low : 15; /* of the size, which is enough to check a match */
    bool after_idle : 1;
};

struct proj_pe {
    struct proj_send *sends;
    size_t send_count;
    struct proj_run *runs;
    size_t run_count;
};

struct proj_graph {
    struct proj_trace *trace;
    struct proj_pe *pes; /* one for each log */
};

/* Reads the logs and matches runs to sends; every entry that ran is then among the trace's. False,
 * and reported, if they have no records. Either way, the graph is to be freed. */
bool proj_graph_read(struct proj_graph *graph, struct proj_trace *trace);
void proj_graph_free(struct proj_graph *graph);

/* The message that started a run, or NULL. */
static inline const struct proj_send *proj_cause(const struct proj_graph *graph,
                                                 const struct proj_run *run)
{
    return run->send == PROJ_UNKNOWN ? NULL : &graph->pes[run->source].sends[run->send];
}

/* A run on the critical path. */
struct proj_step {
    size_t log;
    const struct proj_run *run;
    int64_t end;                     /* when the path left it */
    const struct proj_send *message; /* the one it waited for; NULL if it waited for its PE */
};

/* Returns, as a new array, the chain of runs that led to the one that ended last, in time order. */
struct proj_step *proj_critical_path(const struct proj_graph *graph, size_t *count);
