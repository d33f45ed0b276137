/* The critical path of a trace, found backwards from its end. A run starts once its message has
 * come and its PE is free; the path follows whichever of the two it had to wait for. */

#include "base/memory.h"
#include "traces/proj_graph.h"

/* The log whose last run ended last, or the count of logs. */
static size_t last_log(const struct proj_graph *graph)
{
    size_t last = graph->trace->log_count;
    int64_t latest = -1;

    for (size_t log = 0; log < graph->trace->log_count; log++) {
        const struct proj_pe *pe = &graph->pes[log];

        if (pe->run_count && pe->runs[pe->run_count - 1].end > latest) {
            latest = pe->runs[pe->run_count - 1].end;
            last = log;
        }
    }
    return last;
}

static bool waited_for(const struct proj_send *message, const struct proj_run *run, bool is_first)
{
    return is_first || run->after_idle || message->time >= run[-1].end;
}

static void reverse(struct proj_step *steps, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        struct proj_step step = steps[i];

        steps[i] = steps[count - 1 - i];
        steps[count - 1 - i] = step;
    }
}

struct proj_step *proj_critical_path(const struct proj_graph *graph, size_t *count)
{
    size_t log_count = graph->trace->log_count, log = last_log(graph);
    /* How many runs of each PE lie before the path. The counts only fall, so the walk ends. */
    AUTO_FREE size_t *left = memory_new(log_count + 1, sizeof *left);
    struct proj_step *steps = NULL;
    const struct proj_send *sent = NULL; /* the message by which the path leaves the current run */

    for (size_t i = 0; i < log_count; i++)
        left[i] = graph->pes[i].run_count;
    for (*count = 0; left[log];) {
        const struct proj_run *run = &graph->pes[log].runs[--left[log]];
        const struct proj_send *message = proj_cause(graph, run);
        bool waited = message && waited_for(message, run, !left[log]) &&
                      message->runs_begun <= left[run->source];
        /* If the previous run on this PE sent the message, both ways lead to that run. */
        bool follows = message && run->source == log && message->runs_begun == left[log];

        *APPEND(steps, *count) = (struct proj_step){
            .log = log,
            .run = run,
            .end = sent && sent->sender != PROJ_NO_ENTRY ? sent->time : run->end,
            .message = waited || follows ? message : NULL,
        };
        sent = waited ? message : NULL;
        if (sent) {
            log = run->source;
            left[log] = sent->runs_begun;
        }
    }
    reverse(steps, *count);
    return steps;
}
