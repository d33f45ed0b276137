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

/* What is known of the marks of one name. */
struct named {
    int64_t length;
    size_t closing; /* the number of its latest edge, or 0 */
    bool is_left_out;
};

static int compare_lengths(const void *left, const void *right)
{
    const struct named *a = *(struct named *const *)left, *b = *(struct named *const *)right;

    return a->length != b->length ? (a->length < b->length ? 1 : -1) : (a > b) - (a < b);
}

static void leave_out_shortest(struct named *named, const struct marks *marks, size_t most)
{
    AUTO_FREE struct named **ranked = memory_new(marks->names.count, sizeof(struct named *));

    FOR_EACH (mark, marks->all, marks->count)
        named[mark->name].length += mark->end - mark->start;
    for (size_t i = 0; i < marks->names.count; i++)
        ranked[i] = &named[i];
    SORT(ranked, marks->names.count, compare_lengths);
    for (size_t i = most; i < marks->names.count; i++)
        ranked[i]->is_left_out = true;
}

/* Marks of one name that touch or overlap, as a million steps may, get one pair of edges. */
static struct edge *find_edges(const struct marks *marks, size_t most, struct period run,
                               size_t *count)
{
    AUTO_FREE struct named *named = memory_new(marks->names.count, sizeof *named);
    struct edge *edges = NULL;

    if (run.start >= run.end)
        return NULL;
    if (most)
        leave_out_shortest(named, marks, most);
    *APPEND(edges, *count) = (struct edge){run.start, SCOPE_RUN, 1};
    *APPEND(edges, *count) = (struct edge){run.end, SCOPE_RUN, -1};
    FOR_EACH (mark, marks->all, marks->count) {
        struct period period = period_within((struct period){mark->start, mark->end}, run);
        struct named *own = &named[mark->name];

        if (period.start >= period.end || own->is_left_out)
            continue;
        if (!own->closing || edges[own->closing].time < period.start) {
            *APPEND(edges, *count) = (struct edge){period.start, mark->name + 1, 1};
            *APPEND(edges, *count) = (struct edge){period.end, mark->name + 1, -1};
            own->closing = *count - 1;
        } else if (edges[own->closing].time < period.end) {
            edges[own->closing].time = period.end;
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

void scopes_open(struct scopes *scopes, const struct marks *marks, size_t most_names, int64_t start,
                 int64_t end)
{
    size_t edge_count = 0;
    AUTO_FREE struct edge *edges =
        find_edges(marks, most_names, (struct period){start, end}, &edge_count);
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
