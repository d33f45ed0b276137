#include "plot/data/trace.h"

#include <string.h>

#include "base/memory.h"

constexpr int NEIGHBOURS = 4;

void bucket_merge(struct bucket *into, const struct bucket *other)
{
    if (!into->count) {
        *into = *other;
        return;
    }
    into->lead = other->first < into->first ? other->lead : into->lead;
    into->integral += other->integral;
    into->covered += other->covered;
    into->first = other->first < into->first ? other->first : into->first;
    into->last = other->last > into->last ? other->last : into->last;
    into->min = other->min < into->min ? other->min : into->min;
    into->max = other->max > into->max ? other->max : into->max;
    into->sum += other->sum;
    into->count += other->count;
}

static int compare_times(const void *a, const void *b)
{
    const struct bucket *left = a, *right = b;

    return (left->first > right->first) - (left->first < right->first);
}

static void merge_neighbours(struct trace *trace)
{
    size_t kept = 0;

    if (trace->unsorted)
        SORT(trace->buckets, trace->count, compare_times);
    trace->unsorted = false;
    for (const struct bucket *next = trace->buckets; next < trace->buckets + trace->count; next++) {
        if (kept && trace->buckets[kept - 1].first >> trace->shift == next->first >> trace->shift)
            bucket_merge(&trace->buckets[kept - 1], next);
        else
            trace->buckets[kept++] = *next;
    }
    trace->count = kept;
}

void trace_drop_before(struct trace *trace, int64_t time)
{
    size_t kept = 0;

    for (size_t i = 0; i < trace->count; i++)
        if (trace->buckets[i].first >= time)
            trace->buckets[kept++] = trace->buckets[i];
    trace->count = kept;
    if (trace->open.first < time)
        trace->open.count = 0;
    if (!kept) {
        free(trace->buckets);
        trace->buckets = NULL;
        trace->room = 0;
        trace->unsorted = false;
    }
}

void trace_widen(struct trace *trace, unsigned shift)
{
    if (shift <= trace->shift)
        return;
    trace->shift = shift;
    trace->index = trace->open.first >> shift;
    merge_neighbours(trace);
    if (trace->count && 2 * trace->count < trace->room)
        trace->buckets =
            memory_resize(trace->buckets, trace->room = trace->count, sizeof *trace->buckets);
}

void trace_limit(struct trace *trace, size_t capacity)
{
    if (trace->count < capacity)
        return;
    if (trace->window)
        trace_drop_before(trace, trace->open.last - trace->window);
    if (!trace->count)
        return;
    if (trace->unsorted)
        merge_neighbours(trace);
    int64_t span = trace->buckets[trace->count - 1].last - trace->buckets[0].first;

    while (trace->count > capacity - capacity / 8 - 1) {
        do
            trace->shift++;
        while (span >> trace->shift > (int64_t)capacity);
        merge_neighbours(trace);
    }
    trace->index = trace->open.first >> trace->shift;
    if (trace->room > capacity)
        trace->buckets =
            memory_resize(trace->buckets, trace->room = capacity, sizeof *trace->buckets);
}

static void close_bucket(struct trace *trace)
{
    if (!trace->open.count)
        return;
    trace->unsorted |= trace->count && trace->open.first < trace->buckets[trace->count - 1].last;
    if (trace->count == trace->room)
        trace->buckets =
            memory_resize(trace->buckets, trace->room = trace->room ? 2 * trace->room : 1,
                          sizeof *trace->buckets);
    trace->buckets[trace->count++] = trace->open;
}

void trace_begin_bucket(struct trace *trace, int64_t time, size_t capacity)
{
    close_bucket(trace);
    trace->open = (struct bucket){.first = time,
                                  .last = time,
                                  .min = INFINITY,
                                  .max = -INFINITY,
                                  .after_nan = trace->saw_nan};
    trace->index = time >> trace->shift;
    trace_limit(trace, capacity);
}

double trace_sum(const struct trace *trace)
{
    double sum = trace->open.count ? trace->open.sum : 0;

    for (size_t i = 0; i < trace->count; i++)
        sum += trace->buckets[i].sum;
    return sum;
}

struct trace trace_copy(const struct trace *trace)
{
    struct trace copy = *trace;

    copy.buckets = memory_resize(NULL, copy.room = trace->count + 1, sizeof *copy.buckets);
    if (trace->count)
        memcpy(copy.buckets, trace->buckets, trace->count * sizeof *copy.buckets);
    return copy;
}

/* The time between samples at a bucket that is not the last. */
static int64_t step_at(const struct bucket *bucket)
{
    int64_t inside = bucket->count > 1 ? (bucket->last - bucket->first) / (bucket->count - 1) : 0;

    return inside ? inside : bucket[1].first - bucket->last;
}

/* The median of the steps around a bucket: the interval of a log can change as it goes. */
static int64_t usual_step(const struct trace *trace, size_t index)
{
    int64_t steps[2 * NEIGHBOURS + 1];
    size_t count = 0;

    for (size_t i = index > NEIGHBOURS ? index - NEIGHBOURS : 0;
         i <= index + NEIGHBOURS && i + 1 < trace->count; i++) {
        int64_t step = step_at(&trace->buckets[i]);
        size_t place = count++;

        for (; place && steps[place - 1] > step; place--)
            steps[place] = steps[place - 1];
        steps[place] = step;
    }
    return count ? steps[(count - 1) / 2] : 0;
}

int64_t trace_step_near(const struct trace *trace, int64_t time)
{
    const struct bucket *whole = &trace->whole;
    size_t low = 0, high = trace->count - 1;

    if (trace->count == 1)
        return whole->count > 1 ? (whole->last - whole->first) / (whole->count - 1) : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;

        if (trace->buckets[middle].last < time)
            low = middle + 1;
        else
            high = middle;
    }
    return usual_step(trace, low);
}

void trace_finish(struct trace *trace)
{
    close_bucket(trace);
    merge_neighbours(trace);
    trace->whole = (struct bucket){0};
    for (size_t i = 0; i < trace->count; i++) {
        struct bucket *bucket = &trace->buckets[i];

        int64_t usual = usual_step(trace, i ? i - 1 : 0),
                step = i ? bucket->first - bucket[-1].last : 0;

        /* A loop that sleeps a second skips a stamp now and then, so one lost step is no gap,
         * unless the log says that a value is missing. */
        bucket->after_gap = !i || (2 * step > (bucket->after_nan ? 3 : 5) * usual &&
                                   (bucket->after_nan || 2 * step > 3 * trace->interval));
        /* A mean after a missing one is of no more than the time since that. */
        bucket->after_gap |=
            bucket->after_nan && bucket->lead > 0 && 1.5F * bucket->lead < (float)step;
        if (trace->has_means && !bucket->after_gap)
            bucket->lead = (float)step;
        else if (trace->has_means && (bucket->lead == 0 || (i && !bucket->after_nan)))
            bucket->lead = (float)usual;
        bucket_merge(&trace->whole, bucket);
    }
}

void trace_merge_columns(struct trace *trace, int64_t origin, double width)
{
    size_t kept = 0;
    int64_t column = 0;

    for (size_t i = 0; i < trace->count; i++) {
        struct bucket next = trace->buckets[i];
        int64_t own = (int64_t)((double)(bucket_middle(&next) - origin) / width);

        if (kept && own == column) {
            bucket_merge(&trace->buckets[kept - 1], &next);
            continue;
        }
        next.after_gap &= !kept || (double)(next.first - trace->buckets[kept - 1].last) > width;
        trace->buckets[kept++] = next;
        column = own;
    }
    trace->count = kept;
}

double trace_mean_spread(const struct trace *trace)
{
    double sum = 0;

    for (size_t i = 0; i < trace->count; i++)
        sum += trace->buckets[i].max - trace->buckets[i].min;
    return sum / (double)trace->count;
}

double trace_spike(const struct trace *trace, size_t index, double least)
{
    const struct bucket *bucket = &trace->buckets[index];

    if (bucket->max - bucket->min < least)
        return NAN;
    double mean = bucket_mean(bucket);
    double extreme = bucket->max - mean >= mean - bucket->min ? bucket->max : bucket->min;

    for (size_t i = index ? index - 1 : 0; i <= index + 1 && i < trace->count; i++)
        if (fabs(extreme - bucket_mean(&trace->buckets[i])) < (i == index ? least / 2 : least))
            return NAN;
    return extreme;
}

void trace_free(struct trace *trace)
{
    free(trace->buckets);
}
