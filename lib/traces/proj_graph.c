#include "traces/proj_graph.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/names.h"
#include "traces/proj_replay.h"

constexpr int LOW_BYTES = 0x7fff;

struct builder {
    struct proj_graph *graph;
    struct proj_pe pe;    /* of the current log */
    struct proj_run next; /* the current run, as far as it is known */
    size_t begun, unmatched, early;
    int64_t least_latency;
};

static void send(void *context, const struct proj_record *record, int sender)
{
    struct proj_pe *pe = &((struct builder *)context)->pe;

    *APPEND(pe->sends, pe->send_count) = (struct proj_send){
        .time = record->time,
        .event = (int32_t)proj_event(record),
        .bytes = (uint32_t)proj_bytes(record),
        .runs_begun = (uint32_t)pe->run_count + (sender != PROJ_NO_ENTRY),
        .sender = sender,
        .entry = (uint16_t)record->entry,
    };
}

static void process(void *context, const struct proj_record *record)
{
    struct builder *builder = context;
    struct proj_trace *trace = builder->graph->trace;

    if (record->type != PROJ_BEGIN_PROCESSING)
        return;
    builder->next.source = (uint32_t)proj_log_of(trace, proj_source_pe(record));
    builder->next.send = (int32_t)proj_event(record);
    builder->next.element = proj_element(record, proj_entry(trace, record->entry)->index_count);
    builder->next.bytes_low = (uint16_t)(proj_bytes(record) & LOW_BYTES);
}

static void add_span(void *context, struct proj_span span)
{
    struct builder *builder = context;

    if (span.activity == PROJ_IDLE)
        builder->next.after_idle = true;
    if (span.activity != PROJ_BUSY)
        return;
    struct proj_run *run = APPEND(builder->pe.runs, builder->pe.run_count);

    *run = builder->next;
    run->start = span.start;
    run->end = span.end;
    run->entry = (uint16_t)span.entry;
    builder->next = (struct proj_run){.send = PROJ_UNKNOWN};
}

static int by_event(const void *first, const void *second)
{
    const struct proj_send *a = first, *b = second;

    return (a->event > b->event) - (a->event < b->event);
}

/* Sorts sends by event. A PE numbers its events in order, so only a damaged log needs the qsort. */
static void order_sends(struct proj_pe *pe)
{
    size_t ordered = 1;

    while (ordered < pe->send_count && pe->sends[ordered - 1].event < pe->sends[ordered].event)
        ordered++;
    if (ordered >= pe->send_count)
        return;
    SORT(pe->sends, pe->send_count, by_event);
    for (struct proj_send *send = pe->sends + 1; send < pe->sends + pe->send_count; send++)
        if (send[-1].event == send->event)
            send[-1].ambiguous = send->ambiguous = true;
}

static void end_log(void *context, const struct proj_log *log)
{
    struct builder *builder = context;

    order_sends(&builder->pe);
    builder->graph->pes[log - builder->graph->trace->logs] = builder->pe;
    builder->pe = (struct proj_pe){0};
    builder->next = (struct proj_run){.send = PROJ_UNKNOWN};
}

/* Most events are sends, so an event's number is often the place of its send. */
static struct proj_send *find_send(const struct proj_pe *pe, int32_t event)
{
    if (!pe->send_count)
        return NULL;
    size_t guess = (size_t)((int64_t)event - pe->sends[0].event);

    if (guess < pe->send_count && pe->sends[guess].event == event)
        return &pe->sends[guess];
    return bsearch(&(struct proj_send){.event = event}, pe->sends, pe->send_count,
                   sizeof *pe->sends, by_event);
}

/* Array constructors and threads carry stale event numbers, which name sends of other entries. */
static bool is_plausible(struct proj_trace *trace, const struct proj_send *send,
                         const struct proj_run *run)
{
    return !send->ambiguous &&
           (send->entry == run->entry || (proj_entry(trace, send->entry)->forwards &&
                                          !proj_entry(trace, run->entry)->is_constructor &&
                                          (send->bytes & LOW_BYTES) == run->bytes_low));
}

/* Whether a run only resumes an entry. After each inline call, an entry begins again with the same
 * event and element, whereas a broadcast starts each element once. `reached` holds the elements
 * after the first that each send has started. */
static bool is_resumed(struct names *reached, struct proj_send *send, const struct proj_run *run,
                       size_t log)
{
    if (send->reached_log != log + 1) {
        send->reached_log = (uint32_t)log + 1;
        send->reached_element = run->element;
        return false;
    }
    if (send->reached_element == run->element)
        return true;
    uint32_t key[3 + TEXT_PADDING / 4] = {run->source, (uint32_t)send->event, run->element};
    size_t known = reached->count;

    return names_number(reached, (struct text){(char *)key, 3 * sizeof *key}) < known;
}

static struct proj_send *send_of(const struct proj_graph *graph, size_t log, size_t number)
{
    const struct proj_run *run = &graph->pes[log].runs[number];
    struct proj_send *send = run->source < graph->trace->log_count
                                 ? find_send(&graph->pes[run->source], run->send)
                                 : NULL;

    /* Clocks differ between PEs, but on one PE a send comes before what it starts. */
    if (!send || (run->source == log && send->runs_begun > number))
        return NULL;
    return is_plausible(graph->trace, send, run) ? send : NULL;
}

static void match_runs(struct builder *builder, size_t log)
{
    const struct proj_pe *pes = builder->graph->pes;
    struct names reached = {0};

    for (size_t i = 0; i < pes[log].run_count; i++) {
        struct proj_run *run = &pes[log].runs[i];

        if (run->send == PROJ_UNKNOWN)
            continue;
        struct proj_send *send = send_of(builder->graph, log, i);

        run->send = PROJ_UNKNOWN;
        builder->begun++;
        builder->unmatched += !send;
        if (!send || is_resumed(&reached, send, run, log))
            continue;
        run->send = (int32_t)(send - pes[run->source].sends);
        builder->early += run->start < send->time;
        if (run->start - send->time < builder->least_latency)
            builder->least_latency = run->start - send->time;
    }
    names_free(&reached);
}

bool proj_graph_read(struct proj_graph *graph, struct proj_trace *trace)
{
    static const struct proj_listener listener = {send, process, add_span, end_log};
    struct builder builder = {graph, .next.send = PROJ_UNKNOWN};

    *graph = (struct proj_graph){trace, memory_new(trace->log_count, sizeof *graph->pes)};
    if (!proj_replay(trace, &listener, &builder))
        return false;
    for (size_t log = 0; log < trace->log_count; log++)
        match_runs(&builder, log);
    if (builder.unmatched)
        report("%zu of %zu begins have no send in the logs, and get no edge; that is usual for "
               "array constructors and threads",
               builder.unmatched, builder.begun);
    if (builder.early)
        report("the clocks of the PEs differ: %zu latencies are negative, down to %.6f s",
               builder.early, (double)builder.least_latency / MICROS);
    return true;
}

void proj_graph_free(struct proj_graph *graph)
{
    for (size_t i = 0; i < graph->trace->log_count; i++) {
        free(graph->pes[i].sends);
        free(graph->pes[i].runs);
    }
    free(graph->pes);
}
