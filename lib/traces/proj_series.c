/* The messages and the critical path of a trace, as series. */
#include <stdlib.h>

#include "base/memory.h"
#include "series/columns.h"
#include "series/writer.h"
#include "traces/proj_views.h"

struct rows {
    struct proj_trace *trace;
    int64_t origin;
    struct series_writer writer;
    struct text *names; /* escaped when first needed, by id + 1 */
};

static struct rows rows_open(struct proj_trace *trace, int64_t origin, struct output *output,
                             const char *columns)
{
    output_format(output, "time\tpe\tentry\t%s\tname\n", columns);
    return (struct rows){
        trace, origin, {.output = output}, memory_new(trace->entry_count + 1, sizeof(struct text))};
}

static void rows_close(struct rows *rows)
{
    for (size_t i = 0; i <= rows->trace->entry_count; i++)
        free((char *)rows->names[i].at);
    free(rows->names);
}

static struct text name_of(struct rows *rows, int entry)
{
    struct text *name = &rows->names[entry + 1];

    if (!name->at)
        *name = text_of(column_escape(text_of(proj_entry_name(rows->trace, entry))));
    return *name;
}

/* Adds a whole number; PROJ_NO_ENTRY is missing. */
static char *put_integer(char *to, int64_t value)
{
    *to++ = '\t';
    return value < 0 ? mempcpy(to, "nan", 3) : number_put_integer(to, (uint64_t)value);
}

/* Writes microseconds as seconds. */
static char *put_micros(char *to, int64_t micros)
{
    uint64_t size = (uint64_t)llabs(micros);
    unsigned fraction = (unsigned)(size % MICROS);

    *to = '-';
    to = number_put_integer(to + (micros < 0), size / MICROS);
    *to = '.';
    return mempcpy(number_put_pair(to + 1, fraction / 10000), number_quads[fraction % 10000], 4);
}

static char *put_duration(char *to, int64_t micros)
{
    *to = '\t';
    return put_micros(to + 1, micros);
}

/* Starts a row with the time, the PE and the entry of a run. */
static char *begin_row(struct rows *rows, size_t log, const struct proj_run *run, size_t text_room)
{
    char *to = output_reserve(rows->writer.output, (size_t)8 * NUMBER_ROOM + text_room);

    to = put_micros(to, rows->origin + run->start);
    return put_integer(put_integer(to, rows->trace->logs[log].pe), run->entry);
}

static void write_message(struct rows *rows, size_t log, const struct proj_run *run,
                          const struct proj_send *message)
{
    struct text sender = name_of(rows, message->sender), name = name_of(rows, run->entry);
    char *to = begin_row(rows, log, run, sender.length + name.length);

    to = put_integer(to, rows->trace->logs[run->source].pe);
    to = put_integer(to, message->sender);
    to = put_integer(to, message->bytes);
    to = put_duration(to, run->start - message->time);
    to = mempcpy(series_put_text(to, sender), " -> ", 4);
    series_end_row(&rows->writer, padded_put(to, name));
}

void proj_write_messages(const struct proj_graph *graph, int64_t origin, struct output *output)
{
    struct rows rows =
        rows_open(graph->trace, origin, output, "from_pe\tfrom_entry\tsize_bytes\tlatency_s");

    for (size_t log = 0; log < graph->trace->log_count && !output->error; log++) {
        for (size_t i = 0; i < graph->pes[log].run_count; i++) {
            const struct proj_run *run = &graph->pes[log].runs[i];

            if (proj_cause(graph, run))
                write_message(&rows, log, run, proj_cause(graph, run));
        }
    }
    rows_close(&rows);
}

void proj_write_path(const struct proj_graph *graph, int64_t origin, struct output *output)
{
    struct rows rows = rows_open(graph->trace, origin, output, "source\twait_s\twork_s");
    size_t count;
    AUTO_FREE struct proj_step *steps = proj_critical_path(graph, &count);

    for (size_t i = 0; i < count; i++) {
        const struct proj_step *step = &steps[i];
        struct text name = name_of(&rows, step->run->entry);
        int64_t ready = i ? step[-1].end : step->message ? step->message->time : step->run->start;
        char *to = begin_row(&rows, step->log, step->run, name.length);

        to = stpcpy(to, step->message ? "\tmessage" : i ? "\tqueue" : "\tstart");
        to = put_duration(to, step->run->start - ready);
        to = put_duration(to, step->end - step->run->start);
        series_end_row(&rows.writer, series_put_text(to, name));
    }
    rows_close(&rows);
}
