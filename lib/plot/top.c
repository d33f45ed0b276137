#include "plot/top.h"

#include <stdlib.h>

#include "base/memory.h"

/* A line, and then all the lines of its thing. */
struct entry {
    struct line *line;
    double integral;
    size_t place; /* among the lines as they came, which settles a tie */
};

static int compare_pointers(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int compare_quantities(const void *a, const void *b)
{
    return compare_pointers(((const struct entry *)a)->line->quantity,
                            ((const struct entry *)b)->line->quantity);
}

static int compare_things(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = compare_pointers(a->line->thing, b->line->thing);

    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (a->line->run != b->line->run)
        return a->line->run < b->line->run ? -1 : 1;
    if (a->integral != b->integral)
        return a->integral > b->integral ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* A process that was seen once has no interval of its own, so each sample counts for as long as
 * those of its file's longest line do at that time. */
static void integrate(struct entry *entries, size_t count)
{
    const struct trace *longest = &entries->line->trace;

    for (size_t i = 1; i < count; i++)
        if (entries[i].line->trace.whole.count > longest->whole.count)
            longest = &entries[i].line->trace;
    for (struct entry *entry = entries; entry < entries + count; entry++) {
        const struct trace *trace = &entry->line->trace;

        for (const struct bucket *bucket = trace->buckets; bucket < trace->buckets + trace->count;
             bucket++)
            entry->integral +=
                fabs(bucket->sum) * fmax((double)trace_step_near(longest, bucket->first), 1);
    }
}

/* Gives each line the integral and the place of its whole thing. */
static void add_up_things(struct entry *entries, size_t count)
{
    struct entry sum = {0};

    for (size_t first = 0, i = 0; i <= count; i++) {
        if (i < count && i > first && entries[i].line->thing == sum.line->thing) {
            sum.integral += entries[i].integral;
            continue;
        }
        for (; first < i; first++)
            entries[first] = (struct entry){entries[first].line, sum.integral, sum.place};
        sum = i < count ? entries[i] : sum;
    }
}

static void rank(struct entry *entries, size_t count)
{
    qsort(entries, count, sizeof *entries, compare_quantities);
    for (size_t first = 0, i = 1; i <= count; i++) {
        if (i == count || compare_quantities(&entries[first], &entries[i])) {
            integrate(entries + first, i - first);
            first = i;
        }
    }
    qsort(entries, count, sizeof *entries, compare_things);
    add_up_things(entries, count);
    qsort(entries, count, sizeof *entries, compare_ranks);
}

size_t top_choose(struct line **lines, size_t *count, size_t top)
{
    size_t total = *count, kept = 0, dropped = total, ranked = 0, left_out = 0;

    if (!top || total <= top)
        return 0;
    struct entry *entries = memory_new(total, sizeof *entries);

    for (size_t i = 0; i < total; i++)
        entries[i] = (struct entry){.line = lines[i], .place = i};
    rank(entries, total);
    for (size_t i = 0; i < total; i++) {
        struct line *line = entries[i].line, *before = i ? entries[i - 1].line : NULL;
        bool competes = !line->thing->is_all && *line->thing->label;

        if (before && before->run != line->run)
            ranked = 0;
        if (competes && !(before && before->thing == line->thing))
            left_out += ++ranked > top;
        lines[competes && ranked > top ? --dropped : kept++] = line;
    }
    free(entries);
    *count = kept;
    return left_out;
}
