#include "plot/data/top.h"

#include "base/memory.h"

/* An entity, whose lines are those from `first` to before `end`. */
struct ranked_entity {
    size_t first, end;
    uint32_t run;
    double integral;
};

/* An entity's lines are created together, so ordering by file and arrival makes them adjacent. */
static int compare_arrivals(const void *left, const void *right)
{
    const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;

    if (a->quantity->file != b->quantity->file)
        return (uintptr_t)a->quantity->file < (uintptr_t)b->quantity->file ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* By run, then with the largest integral first. A tie goes to the entity that came first. */
static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_entity *a = left, *b = right;

    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    if (a->integral != b->integral)
        return a->integral > b->integral ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* The trace with the most samples among the leading lines that come from one file. Sets `*end` to
 * how many lines those are. */
static const struct trace *find_longest(struct line *const *lines, size_t count, size_t *end)
{
    const struct trace *longest = &lines[0]->trace;

    for (*end = 1; *end < count && lines[*end]->quantity->file == lines[0]->quantity->file; ++*end)
        if (lines[*end]->trace.whole.count > longest->whole.count)
            longest = &lines[*end]->trace;
    return longest;
}

/* A process that was seen once has no interval of its own, so each sample counts for as long as
 * those of its file's longest line do at that time. */
static double integrate(const struct trace *trace, const struct trace *longest)
{
    double integral = 0;

    FOR_EACH (bucket, trace->buckets, trace->count) {
        double untimed = !(bucket->covered > 0)     ? bucket->sum
                         : bucket == trace->buckets ? trace->untimed
                                                    : 0;

        integral += fabs(bucket->integral);
        if (untimed != 0)
            integral += fabs(untimed) * fmax((double)trace_step_near(longest, bucket->first), 1);
    }
    return integral;
}

/* Returns a new array. */
static struct ranked_entity *integrate_entities(struct line *const *lines, size_t line_count,
                                                size_t *count)
{
    struct ranked_entity *ranked = memory_new(line_count, sizeof *ranked);
    const struct trace *longest = NULL;

    *count = 0;
    for (size_t i = 0, left_in_file = 0; i < line_count; i++, left_in_file--) {
        const struct line *line = lines[i];

        if (!left_in_file)
            longest = find_longest(lines + i, line_count - i, &left_in_file);
        if (line->entity->is_all || !*line->entity->label)
            continue;
        if (!i || lines[i - 1]->entity != line->entity)
            ranked[(*count)++] = (struct ranked_entity){.first = i, .run = line->run};
        ranked[*count - 1].end = i + 1;
        ranked[*count - 1].integral += integrate(&line->trace, longest);
    }
    return ranked;
}

size_t top_choose(struct line **lines, size_t *count, size_t top)
{
    size_t total = *count, entities, left_out = 0;

    if (!top || total <= top)
        return 0;
    SORT(lines, total, compare_arrivals);
    for (size_t i = 0; i < total; i++)
        if (!i || lines[i]->quantity->file != lines[i - 1]->quantity->file)
            left_out += lines[i]->quantity->unlisted;
    AUTO_FREE struct ranked_entity *ranked = integrate_entities(lines, total, &entities);
    AUTO_FREE bool *dropped = memory_new(total, sizeof *dropped);

    SORT(ranked, entities, compare_ranks);
    for (size_t i = top; i < entities; i++) {
        if (ranked[i - top].run == ranked[i].run) {
            memset(dropped + ranked[i].first, true, ranked[i].end - ranked[i].first);
            left_out++;
        }
    }
    *count = 0;
    for (size_t i = 0; i < total; i++) {
        struct line *line = lines[i];

        if (!dropped[i]) {
            lines[i] = lines[*count];
            lines[(*count)++] = line;
        }
    }
    return left_out;
}
