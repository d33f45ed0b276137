#include "plot/dataset.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/report.h"
#include "base/stamp.h"

/* A trace has at least half its capacity across the picture: more than a bucket for each pixel,
 * until there are so many traces that they make a heat map, and then so many that they must share
 * the budget. */
enum { FULL_CAPACITY = 4096, BUCKET_BUDGET = 640 << 10, MANY_LINES = 100 };

void dataset_open(struct dataset *dataset, const struct request *request)
{
    *dataset = (struct dataset){.request = request,
                                .catalogue.selection = &request->selection,
                                .capacity = FULL_CAPACITY,
                                .from = INT64_MIN,
                                .to = INT64_MAX};
}

struct line *dataset_add_line(struct dataset *dataset, const struct quantity *quantity,
                              const struct thing *thing)
{
    struct line *line = memory_new(1, sizeof *line);

    *line = (struct line){.quantity = quantity, .thing = thing, .capacity = dataset->capacity};
    *APPEND(dataset->lines, dataset->line_count) = line;
    if (dataset->line_count == MANY_LINES ||
        dataset->line_count * dataset->capacity > BUCKET_BUDGET) {
        dataset->capacity /= 2;
        for (size_t i = 0; i < dataset->line_count; i++) {
            struct line *other = dataset->lines[i];

            /* The sum over all keys is drawn as a curve, however many they are. */
            if (i >= MANY_LINES || !other->thing->is_all)
                trace_limit(&other->trace, other->capacity = dataset->capacity);
        }
    }
    return line;
}

void dataset_set_origin(struct dataset *dataset, int64_t first)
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

static void settle_range(struct dataset *dataset, struct bucket all)
{
    const struct request *request = dataset->request;
    const struct instant markers[] = {request->start, request->end};

    if (!request->start.kind && !request->from.kind && !request->to.kind &&
        all.first < dataset->origin)
        dataset->origin = all.first;
    for (size_t i = 0; i < COUNT(markers); i++) {
        int64_t time = i ? instant_resolve(markers[i], dataset->origin) : dataset->origin;

        if (markers[i].kind)
            bucket_merge(&all, &(struct bucket){.first = time, .last = time});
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

bool dataset_finish(struct dataset *dataset)
{
    struct bucket all = {0};
    size_t kept = 0;

    for (size_t i = 0; i < dataset->line_count; i++) {
        struct line *line = dataset->lines[i];

        if (line->trace.open.count) {
            trace_finish(&line->trace);
            bucket_merge(&all, &line->trace.whole);
            dataset->lines[kept++] = line;
        } else {
            free(line);
        }
    }
    dataset->line_count = kept;
    if (!catalogue_check(&dataset->catalogue))
        return false;
    if (!kept) {
        explain_emptiness(dataset);
        return false;
    }
    settle_range(dataset, all);
    return true;
}

void dataset_close(struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->line_count; i++) {
        trace_free(&dataset->lines[i]->trace);
        free(dataset->lines[i]);
    }
    free(dataset->lines);
    catalogue_free(&dataset->catalogue);
}
