#include "plot/data/dataset.h"

#include "analysis/log_spans.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/stamp.h"

/* With --top most lines are a bucket or two, and are not drawn. */
constexpr int MOST_LINES_TO_RANK = 10000000;

void dataset_open(struct dataset *dataset, const struct request *request)
{
    size_t run_count = request->run_count ? request->run_count : 1;

    *dataset = (struct dataset){.request = request,
                                .catalogue.selection = &request->selection,
                                .catalogue.most_lines = request->top ? MOST_LINES_TO_RANK : 0,
                                .catalogue.tables_by_row = true,
                                .capacity = FULL_CAPACITY,
                                .runs = memory_new(run_count, sizeof(struct overlay)),
                                .run_count = run_count,
                                .from = INT64_MIN,
                                .to = INT64_MAX};
    for (size_t i = 0; i < run_count; i++)
        dataset->runs[i].label = request->run_count ? request->runs[i].label : "";
}

struct line *dataset_add_line(struct dataset *dataset, const struct quantity *quantity,
                              const struct entity *entity, size_t run)
{
    struct line *line = memory_new(1, sizeof *line);

    *line = (struct line){.trace = {.shift = dataset->shift,
                                    .window = dataset->request->last,
                                    .has_means = quantity->sample == SAMPLE_MEAN,
                                    .interval = quantity->interval},
                          .quantity = quantity,
                          .entity = entity,
                          .capacity = dataset->capacity,
                          .run = (uint32_t)run,
                          .arrival = dataset->line_count};
    *APPEND(dataset->lines, dataset->line_count) = line;
    return line;
}

static void set_origin(struct dataset *dataset, int64_t first)
{
    const struct request *request = dataset->request;

    dataset->has_origin = true;
    dataset->origin = request->start.kind ? instant_resolve(request->start, first) : first;
    if (request->from.kind)
        dataset->from = instant_resolve(request->from, dataset->origin);
    if (request->to.kind)
        dataset->to = instant_resolve(request->to, dataset->origin);
    /* "From 8:00 to 12:00" is this morning, also for a run that starts at 10:00. */
    if (request->from.kind == INSTANT_TIME_OF_DAY && dataset->from > dataset->to)
        dataset->from =
            instant_resolve(request->from, dataset->origin - (int64_t)(DAY - HOUR) * MICROS);
}

void dataset_start_run(struct dataset *dataset, size_t number, int64_t first)
{
    const struct request *request = dataset->request;
    struct overlay *run = &dataset->runs[number];

    if (run->started)
        return;
    run->started = true;
    if (request->run_count) {
        struct instant start = request->runs[number].start;

        run->shift = start.kind ? instant_resolve(start, first) : first;
    }
    if (!dataset->has_origin)
        set_origin(dataset, request->run_count ? 0 : first);
}

void dataset_copy(struct dataset *copy, const struct dataset *dataset)
{
    *copy = *dataset;
    copy->is_copy = true;
    copy->runs = memory_new(dataset->run_count, sizeof *copy->runs);
    memcpy(copy->runs, dataset->runs, dataset->run_count * sizeof *copy->runs);
    copy->lines = memory_new(dataset->line_count, sizeof(struct line *));
    for (size_t i = 0; i < dataset->line_count; i++) {
        copy->lines[i] = memory_new(1, sizeof(struct line));
        *copy->lines[i] = *dataset->lines[i];
        copy->lines[i]->trace = trace_copy(&dataset->lines[i]->trace);
    }
}

static void include(struct bucket *range, int64_t time)
{
    bucket_merge(range, &(struct bucket){.first = time, .last = time, .count = 1});
}

/* A phase may start before the first sample and end after the last. Marks that lie far from the
 * samples would only squeeze those, and are cut off. */
static struct bucket include_marks(struct dataset *dataset, struct bucket samples)
{
    struct bucket all = samples;
    int64_t near = (samples.last - samples.first) / 10 + 2 * MICROS;

    for (size_t number = 0; number < dataset->run_count; number++) {
        const struct overlay *run = &dataset->runs[number];

        for (size_t i = 0; i < 2 * run->marks.count; i++) {
            int64_t time = i % 2 ? run->marks.all[i / 2].end : run->marks.all[i / 2].start;

            dataset_start_run(dataset, number, time);
            time -= run->shift;
            if (samples.count ? time >= samples.first - near && time <= samples.last + near
                              : dataset->draws_marks)
                include(&all, time);
        }
    }
    return all;
}

static void settle_range(struct dataset *dataset, struct bucket all)
{
    const struct request *request = dataset->request;
    const struct instant markers[] = {request->start, request->end};

    if (!request->start.kind && !request->from.kind && !request->to.kind && !request->last &&
        !request->run_count && all.first < dataset->origin)
        dataset->origin = all.first;
    for (size_t i = 0; i < COUNT(markers); i++) {
        int64_t time = i ? instant_resolve(markers[i], dataset->origin) : dataset->origin;

        if (markers[i].kind)
            include(&all, time);
    }
    dataset->from = request->from.kind ? dataset->from : all.first;
    dataset->to = request->to.kind ? dataset->to : all.last;
}

static void explain_emptiness(const struct dataset *dataset)
{
    const struct request *request = dataset->request;

    if (!dataset->has_origin)
        report("nothing to draw: the series has no rows");
    else if (request->from.kind || request->to.kind)
        report("nothing to draw: no chosen value lies from %.0f s to %.0f s after the start",
               request->from.kind ? (double)(dataset->from - dataset->origin) / MICROS : 0,
               request->to.kind ? (double)(dataset->to - dataset->origin) / MICROS : INFINITY);
    else
        report("nothing to draw: no row has the chosen keys and a number in the chosen columns");
}

/* The time of the latest sample, or the end that the user has chosen. */
static int64_t find_end(const struct dataset *dataset)
{
    int64_t end = INT64_MIN / 2;

    if (dataset->request->to.kind)
        return dataset->to;
    for (size_t i = 0; i < dataset->line_count; i++) {
        const struct trace *trace = &dataset->lines[i]->trace;

        for (size_t at = 0; at <= trace->count; at++) {
            const struct bucket *bucket = at < trace->count ? &trace->buckets[at] : &trace->open;

            end = bucket->count && bucket->last > end ? bucket->last : end;
        }
    }
    return end;
}

static void free_line(struct line *line)
{
    trace_free(&line->trace);
    free(line);
}

bool dataset_settle(struct dataset *dataset)
{
    int64_t last = dataset->request->last, end = last ? find_end(dataset) : 0;
    struct bucket samples = {0};
    size_t kept = 0;

    for (size_t i = 0; i < dataset->line_count; i++) {
        struct line *line = dataset->lines[i];

        if (last)
            trace_drop_before(&line->trace, end - last);
        if (line->trace.open.count || line->trace.count) {
            int64_t start =
                bucket_start(line->trace.count ? line->trace.buckets : &line->trace.open);

            /* After a row of nan, it is known where the first mean begins. */
            include(&samples, start > dataset->from ? start : dataset->from);
            trace_finish(&line->trace);
            bucket_merge(&samples, &line->trace.whole);
            dataset->lines[kept++] = line;
        } else {
            free_line(line);
        }
    }
    dataset->line_count = kept;
    struct bucket all = include_marks(dataset, samples);

    if (!all.count)
        return false;
    settle_range(dataset, all);
    if (last) {
        dataset->to = kept ? end : dataset->to;
        dataset->from = dataset->from > dataset->to - last ? dataset->from : dataset->to - last;
    }
    return dataset->from <= dataset->to;
}

/* The logs of several days may share a picture, but years between them leave nothing to see. */
static bool are_of_one_time(const struct dataset *dataset)
{
    struct log_spans spans = {0};

    for (size_t i = 0; i < dataset->line_count && dataset->series_count > 1; i++) {
        const struct line *line = dataset->lines[i];

        log_spans_add(&spans, line->quantity->file,
                      (struct period){line->trace.whole.first, line->trace.whole.last});
    }
    return log_spans_close(&spans, 366.0 * DAY, &(struct period){0});
}

bool dataset_finish(struct dataset *dataset)
{
    if (!catalogue_check(&dataset->catalogue))
        return false;
    if (dataset->table_count)
        return true;
    if (dataset_settle(dataset))
        return are_of_one_time(dataset);
    explain_emptiness(dataset);
    return false;
}

void dataset_close(struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->line_count; i++)
        free_line(dataset->lines[i]);
    free(dataset->lines);
    if (!dataset->is_copy) {
        for (size_t i = 0; i < dataset->run_count; i++)
            marks_free(&dataset->runs[i].marks);
        catalogue_free(&dataset->catalogue);
    }
    free(dataset->runs);
}
