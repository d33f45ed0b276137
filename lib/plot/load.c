#include "plot/load.h"

#include "base/zone.h"
#include "formats/as_series.h"
#include "plot/budget.h"
#include "series/router.h"

struct loader {
    struct dataset *dataset;
    size_t run;
    struct live *live;
};

static void *make_line(void *context, const struct quantity *quantity, const struct thing *thing)
{
    const struct loader *loader = context;

    return dataset_add_line(loader->dataset, quantity, thing, loader->run);
}

/* Both of its callers run it for every row. */
__attribute__((always_inline)) static inline void add_row(struct loader *loader,
                                                          struct router *router)
{
    struct dataset *dataset = loader->dataset;
    const struct run *run = &dataset->runs[loader->run];

    if (!run->started)
        dataset_start_run(dataset, loader->run, router->reader.time);
    int64_t time = router->reader.time - run->shift;

    if (time < dataset->from || time > dataset->to)
        return;
    const struct route *route = router_route(router);

    for (struct feed *feed = route->feeds; feed != route->end; feed++) {
        struct line *line = feed->line;

        trace_add(&line->trace, time, router_value(router, feed), line->capacity);
    }
    if (--dataset->until_review < 0)
        dataset->until_review = budget_review(dataset);
}

/* Marks are drawn as spans, unless -y asks for their columns. */
static bool holds_marks(const struct router *router)
{
    const struct series_reader *reader = &router->reader;

    return marks_recognise(reader) && series_find(reader, text_of("source")) < reader->count &&
           (!router->catalogue->selection->count || !router->recipe_count);
}

static void read_series(struct input *input, void *context)
{
    struct loader *loader = context;
    struct dataset *dataset = loader->dataset;
    struct router router;

    if (!router_open(&router, input, &dataset->catalogue, make_line, loader))
        return;
    if (holds_marks(&router)) {
        marks_read(&dataset->runs[loader->run].marks, &router.reader);
        dataset->draws_marks = true;
    }
    while (series_next(&router.reader))
        add_row(loader, &router);
    router_close(&router);
}

/* Opening a series looks at its header and its first row, and nobody may wait for those with the
 * lock in hand. */
static void await_first_row(struct input *input)
{
    struct text line;
    size_t offset = 0;

    while (input_peek(input, &offset, &line, INPUT_FOREVER) && !series_is_header(line))
        continue;
    input_peek(input, &offset, &line, INPUT_FOREVER);
}

static void read_live_series(struct input *input, void *context)
{
    struct loader *loader = context;
    struct live *live = loader->live;
    struct router router;

    await_first_row(input);
    pthread_mutex_lock(&live->lock);
    bool opened = router_open(&router, input, &loader->dataset->catalogue, make_line, loader);

    live->headers += opened;
    pthread_mutex_unlock(&live->lock);
    if (!opened)
        return;
    if (holds_marks(&router))
        input_fail(input, "holds marks, which cannot be followed; give it with --marks");
    while (series_next(&router.reader)) {
        pthread_mutex_lock(&live->lock);
        add_row(loader, &router);
        live->rows++;
        pthread_mutex_unlock(&live->lock);
    }
    router_close(&router);
}

/* PARSED_sys_util has no date. Its day is that of its start, else one that tplot does not show. */
static struct timeline_settings date_for(struct instant start)
{
    bool dated = start.kind == INSTANT_ABSOLUTE;

    return (struct timeline_settings){
        .has_start = true,
        .start_is_day = !dated,
        .start = dated ? start.micros / MICROS : zone_resolve((int64_t)7 * DAY, 0),
        .dates_unused = true,
    };
}

bool load_operand(struct dataset *dataset, const struct operand *operand, struct live *live)
{
    const struct request *request = dataset->request;
    struct loader loader = {dataset, operand->run, live};
    struct timeline_settings time =
        date_for(request->run_count ? request->runs[operand->run].start : request->start);

    if (operand->is_marks)
        return marks_load(&dataset->runs[operand->run].marks, operand->path);
    return as_series(operand->path, &time, request->strict, live ? read_live_series : read_series,
                     &loader);
}

void load_series(struct dataset *dataset, struct input *input)
{
    read_series(input, &(struct loader){dataset, 0, NULL});
}
