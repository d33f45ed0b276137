#include "plot/data/load.h"

#include "base/zone.h"
#include "plot/data/budget.h"
#include "series/router.h"

struct loader {
    struct dataset *dataset;
    size_t run;
    struct live *live;
};

static void *make_line(void *context, const struct quantity *quantity, const struct entity *entity)
{
    const struct loader *loader = context;
    struct line *line = dataset_add_line(loader->dataset, quantity, entity, loader->run);

    budget_admit_line(loader->dataset);
    return line;
}

/* Which of a file's times are drawn, and where. */
struct window {
    int64_t from, to, shift;
};

/* The first row may set the run's shift and the dataset's range. */
static struct window open_window(const struct loader *loader, int64_t first)
{
    struct dataset *dataset = loader->dataset;

    dataset_start_run(dataset, loader->run, first);
    return (struct window){dataset->from, dataset->to, dataset->runs[loader->run].shift};
}

__attribute__((always_inline)) static inline void
add_row(struct dataset *dataset, struct router *router, struct window window)
{
    int64_t time = router->reader.time - window.shift;

    if (time < window.from || time > window.to)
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

    dataset->catalogue.tables = dataset->request->follow ? TABLES_REFUSED : TABLES_BY_ROW;
    if (!router_open(&router, input, &dataset->catalogue, make_line, loader))
        return;
    ++*(series_is_table(&router.reader) ? &dataset->table_count : &dataset->series_count);
    if (dataset->table_count && dataset->series_count)
        input_fail(input, "a table with no time cannot share a picture with a series");
    if (holds_marks(&router)) {
        marks_read(&dataset->runs[loader->run].marks, &router.reader);
        dataset->draws_marks = true;
    }
    if (series_next(&router.reader)) {
        struct window window = open_window(loader, router.reader.time);

        do
            add_row(dataset, &router, window);
        while (series_next(&router.reader));
    }
    router_close(&router);
}

static void read_marks(struct input *input, void *context)
{
    const struct loader *loader = context;

    marks_take(&loader->dataset->runs[loader->run].marks, input);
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
        add_row(loader->dataset, &router, open_window(loader, router.reader.time));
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

    return request->open(operand->path, &time, request->strict,
                         operand->is_marks ? read_marks
                         : live            ? read_live_series
                                           : read_series,
                         &loader);
}

void load_series(struct dataset *dataset, struct input *input)
{
    read_series(input, &(struct loader){dataset, 0, NULL});
}
