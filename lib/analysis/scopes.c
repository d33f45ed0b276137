#include "analysis/scopes.h"

#include "base/memory.h"

struct edge {
    int64_t time;
    uint32_t scope;
    int change; /* in the number of its marks that are open */
};

/* At one time, openings come first: marks that touch leave no seam. */
static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;

    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->change != b->change ? b->change - a->change
                                  : (a->scope > b->scope) - (a->scope < b->scope);
}

static struct edge *find_edges(const struct marks *marks, int64_t start, int64_t end, size_t *count)
{
    struct edge *edges = NULL;

    for (size_t i = 0; i <= marks->count; i++) {
        const struct mark *mark = i ? &marks->all[i - 1] : NULL;
        int64_t from = mark && mark->start > start ? mark->start : start;
        int64_t to = mark && mark->end < end ? mark->end : end;
        uint32_t scope = mark ? mark->name + 1 : SCOPE_RUN;

        if (from < to) {
            *APPEND(edges, *count) = (struct edge){from, scope, 1};
            *APPEND(edges, *count) = (struct edge){to, scope, -1};
        }
    }
    SORT(edges, *count, compare_edges);
    return edges;
}

static void begin_segment(struct scopes *scopes, int64_t start)
{
    scopes->grid.edges[scopes->grid.count] = start;
    scopes->grid.edges[++scopes->grid.count] = INT64_MAX;
}

/* Adds a segment that differs from the last in one scope. */
static void add_segment(struct scopes *scopes, const struct edge *edge)
{
    struct segment last = scopes->segments[scopes->grid.count - 1];
    uint32_t *list = memory_new(last.count + 1, sizeof *list);
    size_t count = 0;

    for (size_t i = 0; i < last.count; i++)
        if (last.scopes[i] != edge->scope)
            list[count++] = last.scopes[i];
    if (edge->change > 0)
        list[count++] = edge->scope;
    if (scopes->grid.edges[scopes->grid.count - 1] == edge->time)
        free(last.scopes);
    else
        begin_segment(scopes, edge->time);
    scopes->segments[scopes->grid.count - 1] = (struct segment){list, count};
}

void scopes_open(struct scopes *scopes, const struct marks *marks, int64_t start, int64_t end)
{
    size_t edge_count = 0;
    AUTO_FREE struct edge *edges = find_edges(marks, start, end, &edge_count);
    AUTO_FREE struct {
        int open;
        bool seen;
    } *states = memory_new(marks->names.count + 1, sizeof *states);

    *scopes = (struct scopes){.count = marks->names.count + 1,
                              .grid.edges = memory_new(edge_count + 2, sizeof(int64_t)),
                              .segments = memory_new(edge_count + 1, sizeof(struct segment))};
    begin_segment(scopes, INT64_MIN);
    for (size_t i = 0; i < edge_count; i++) {
        const struct edge *edge = &edges[i];
        bool was_open = states[edge->scope].open > 0;

        if (!states[edge->scope].seen)
            *APPEND(scopes->order, scopes->order_count) = edge->scope;
        states[edge->scope].seen = true;
        states[edge->scope].open += edge->change;
        if (was_open != (states[edge->scope].open > 0))
            add_segment(scopes, edge);
    }
}

void scopes_close(struct scopes *scopes)
{
    for (size_t i = 0; i < scopes->grid.count; i++)
        free(scopes->segments[i].scopes);
    free(scopes->grid.edges);
    free(scopes->segments);
    free(scopes->order);
}
