#include "plot/data/by_name.h"

#include "base/memory.h"

/* Enough for the processes that live at one time. One that loses its place lacks a rate. */
constexpr int PROCESS_SLOTS = 8191;
constexpr int MOST_FEEDS = 8;

/* A rate needs the last row of the same process. */
struct process {
    long pid;
    struct {
        double sum;
        int64_t time;
    } last[MOST_FEEDS];
};

struct sum {
    struct line *line;
    double value;
};

struct by_name {
    struct router *router;
    size_t key;
    int64_t time, time_before; /* of the sample under way, and of the last */
    struct sum *sums;
    size_t sum_count;
    struct process processes[PROCESS_SLOTS];
};

struct by_name *by_name_open(struct router *router)
{
    struct by_name *groups = memory_new(1, sizeof *groups);

    groups->router = router;
    groups->key = series_find(router->reader, text_of("pid"));
    router->identifying[0] = series_find(router->reader, text_of("name"));
    router->identifying_count = 1;
    return groups;
}

static void end_sample(struct by_name *groups)
{
    FOR_EACH (sum, groups->sums, groups->sum_count) {
        struct trace *trace = &sum->line->trace;

        /* A name that had no process has used nothing meanwhile. */
        if (trace->cadence.started && trace->cadence.last < groups->time_before)
            trace_add(trace, groups->time_before, 0, sum->line->capacity);
        trace_add(trace, groups->time, sum->value, sum->line->capacity);
    }
    groups->time_before = groups->time;
    groups->sum_count = 0;
}

static void add_to_sum(struct by_name *groups, struct line *line, double value)
{
    FOR_EACH (sum, groups->sums, groups->sum_count) {
        if (sum->line == line) {
            sum->value = number_sum(sum->value, value);
            return;
        }
    }
    *APPEND(groups->sums, groups->sum_count) = (struct sum){line, value};
}

void by_name_add_row(struct by_name *groups, int64_t time)
{
    struct router *router = groups->router;
    long pid = strtol(series_text(router->reader, groups->key).at, NULL, 10);
    struct process *process = &groups->processes[(unsigned long)pid % PROCESS_SLOTS];
    const struct route *route = router_route(router);
    bool is_new = process->pid != pid + 1;

    if (time != groups->time)
        end_sample(groups);
    groups->time = time;
    process->pid = pid + 1;
    for (size_t i = 0; i < MOST_FEEDS && route->feeds && route->feeds + i < route->end; i++) {
        struct feed feed = {route->feeds[i].recipe, route->feeds[i].line,
                            is_new ? NAN : process->last[i].sum, process->last[i].time};

        add_to_sum(groups, feed.line, router_value(router, &feed));
        process->last[i].sum = feed.last_sum;
        process->last[i].time = feed.last_time;
    }
}

void by_name_close(struct by_name *groups)
{
    if (groups) {
        end_sample(groups);
        free(groups->sums);
    }
    free(groups);
}
