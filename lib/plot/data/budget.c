#include "plot/data/budget.h"

#include <limits.h>

#include "base/memory.h"

constexpr int BUCKET_BUDGET = 640 << 10;
/* So many make a heat map, which needs only a bucket for each pixel. */
constexpr int MANY_LINES = 100;
/* So many keep all their buckets where the reader will zoom in. */
constexpr int DETAILED_LINES = 320;
constexpr int LEAST_CAPACITY = 8;
constexpr int REVIEW_ROWS = 16384;

struct ranked_line {
    struct line *line;
    double sum;
};

static bool draws_all(const struct request *request)
{
    return !request->top && !request->last;
}

static void limit_line(struct line *line, uint32_t capacity)
{
    trace_limit(&line->trace, line->capacity = capacity);
}

void budget_admit_line(struct dataset *dataset)
{
    size_t count = dataset->line_count;
    bool has_room = (dataset->request->keeps_detail && count <= DETAILED_LINES) ||
                    (count != MANY_LINES && count * dataset->capacity <= BUCKET_BUDGET);

    if (!draws_all(dataset->request) || has_room)
        return;
    dataset->capacity /= 2;
    /* The sum over all keys is drawn as a curve, however many they are. */
    for (size_t i = 0; i < dataset->line_count; i++)
        if (i >= MANY_LINES || !dataset->lines[i]->entity->is_all)
            limit_line(dataset->lines[i], dataset->capacity);
}

/* Drops buckets that are too old for --last, and widens those that are much narrower than a pixel
 * will be, so that a short-lived line takes one or two. Returns how many buckets are left. */
static size_t drop_invisible(struct dataset *dataset)
{
    int64_t first = INT64_MAX, latest = INT64_MIN, last = dataset->request->last;
    size_t held = 0;

    for (size_t i = 0; i < dataset->line_count; i++) {
        const struct trace *trace = &dataset->lines[i]->trace;
        int64_t start = trace->count ? trace->buckets[0].first : trace->open.first;

        if (trace->open.count) {
            first = start < first ? start : first;
            latest = trace->open.last > latest ? trace->open.last : latest;
        }
    }
    if (first > latest)
        return 0;
    first = last && latest - last > first ? latest - last : first;
    while ((latest - first) >> dataset->shift > FULL_CAPACITY)
        dataset->shift++;
    for (size_t i = 0; i < dataset->line_count; i++) {
        struct trace *trace = &dataset->lines[i]->trace;

        if (last)
            trace_drop_before(trace, first);
        trace_widen(trace, dataset->shift);
        held += trace->count;
    }
    return held;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_line *a = left, *b = right;

    if (a->line->quantity != b->line->quantity)
        return (uintptr_t)a->line->quantity < (uintptr_t)b->line->quantity ? -1 : 1;
    return (a->sum < b->sum) - (a->sum > b->sum);
}

/* The 2 * `top` lines of each quantity with the largest sums keep their full capacity. */
static void limit_by_rank(struct dataset *dataset)
{
    AUTO_FREE struct ranked_line *ranked = NULL;
    size_t count = 0, rank = 0;

    for (size_t i = 0; i < dataset->line_count; i++) {
        struct line *line = dataset->lines[i];

        if (line->entity->is_all)
            continue;
        if (line->trace.count < dataset->capacity / 2)
            line->capacity = dataset->capacity;
        else
            *APPEND(ranked, count) = (struct ranked_line){line, trace_sum(&line->trace)};
    }
    SORT(ranked, count, compare_ranks);
    for (size_t i = 0; i < count; i++) {
        struct line *line = ranked[i].line;

        rank = i && ranked[i - 1].line->quantity == line->quantity ? rank + 1 : 0;
        limit_line(line, rank < 2 * dataset->request->top ? FULL_CAPACITY : dataset->capacity);
    }
}

long budget_review(struct dataset *dataset)
{
    if (draws_all(dataset->request))
        return LONG_MAX;
    if (dataset->line_count >= MANY_LINES) {
        if (drop_invisible(dataset) > BUCKET_BUDGET + 2 * dataset->line_count &&
            dataset->capacity > LEAST_CAPACITY)
            dataset->capacity /= 2;
        if (dataset->capacity < FULL_CAPACITY)
            limit_by_rank(dataset);
    }
    return REVIEW_ROWS + (long)dataset->line_count;
}
