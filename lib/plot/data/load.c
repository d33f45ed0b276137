#include "plot/data/load.h"

#include "base/memory.h"
#include "plot/data/budget.h"
#include "plot/data/by_name.h"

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

/* A mean is not drawn back over the time in which its entity was not listed. A program has then
 * used nothing. */
RARE static void add_absence(const struct router *router, const struct route *route, int64_t time)
{
    double value =
        router->reader->subject && router->reader->subject->is_idle_when_absent ? 0 : NAN;
    for (struct feed *feed = route->feeds; feed != route->end; feed++) {
        struct line *line = feed->line;

        if (feed->recipe->quantity->sample == SAMPLE_MEAN && !feed->recipe->is_rate)
            trace_add(&line->trace, time, value, line->capacity);
    }
}

[[gnu::always_inline]] static inline void add_row(struct dataset *dataset, struct router *router,
                                                  struct window window)
{
    int64_t time = router->reader->time - window.shift;

    if (time < window.from || time > window.to)
        return;
    const struct route *route = router_route(router);

    if (router_was_absent(router))
        add_absence(router, route, router->time_before - window.shift);
    for (struct feed *feed = route->feeds; feed != route->end; feed++) {
        struct line *line = feed->line;

        trace_add(&line->trace, time, router_value(router, feed), line->capacity);
    }
    if (--dataset->until_review < 0)
        dataset->until_review = budget_review(dataset);
}

bool load_holds_marks(const struct router *router)
{
    return marks_are_spans(router->reader) && !router->reader->origin.facts &&
           (!router->catalogue->selection->count || !router->recipe_count);
}

/* In a table that nothing else tells the rows of apart, such as that of a sweep, the first column
 * does, unless it is to be drawn. */
static void label_rows(struct series_reader *reader, const struct selection *selection)
{
    bool has_label = !series_is_table(reader) || selection->key_count ||
                     text_is(selection_first_column(selection), reader->columns->name);

    FOR_EACH (column, reader->columns, reader->count)
        has_label |= column->kind != COLUMN_VALUE;
    if (!has_label)
        reader->columns->kind = COLUMN_KEY;
}

/* Returns whether the loader wants the rows. */
static bool open_router(struct router *router, struct series_reader *reader, struct loader *loader)
{
    struct dataset *dataset = loader->dataset;

    label_rows(reader, dataset->catalogue.selection);
    router_open(router, reader, &dataset->catalogue, make_line, loader);
    if (loader->shortlist)
        router_keep_to(router, loader->shortlist);
    ++*(series_is_table(reader) ? &dataset->table_count : &dataset->series_count);
    if (dataset->table_count && dataset->series_count)
        input_fail(reader->input, "a table with no time cannot share a picture with a series");
    else if (loader->live && series_is_table(reader))
        input_fail(reader->input, "is a table with no time, which cannot be followed");
    else if (loader->live && load_holds_marks(router))
        input_fail(reader->input, "holds marks, which cannot be followed; give it with --marks");
    else if (load_holds_marks(router))
        marks_read(reader, &dataset->runs[loader->run].marks);
    dataset->draws_marks |= load_holds_marks(router);
    return router_has_use(router) && !reader->input->failed;
}

static void load_live(struct series_reader *reader, struct loader *loader)
{
    struct live *live = loader->live;
    struct router router;

    pthread_mutex_lock(&live->lock);
    bool is_wanted = open_router(&router, reader, loader);

    live->headers++;
    pthread_mutex_unlock(&live->lock);
    while (is_wanted && series_next(reader)) {
        pthread_mutex_lock(&live->lock);
        add_row(loader->dataset, &router, open_window(loader, reader->time));
        live->rows++;
        pthread_mutex_unlock(&live->lock);
    }
    router_close(&router);
}

/* A series that is being loaded. */
struct loading {
    struct router router;
    bool has_window;
    struct window window;
    struct by_name *groups; /* or NULL */
};

static bool open_series(struct series_reader *reader, void *context)
{
    struct loader *loader = context;

    loader->loading = memory_new(1, sizeof *loader->loading);
    return open_router(&loader->loading->router, reader, loader);
}

RARE static void take_first_row(struct loader *loader)
{
    struct loading *loading = loader->loading;

    loading->has_window = true;
    loading->window = open_window(loader, loading->router.reader->time);
    loading->groups = loader->adds_up_names ? by_name_open(&loading->router) : NULL;
}

static void take_row(void *context)
{
    struct loader *loader = context;
    struct loading *loading = loader->loading;
    int64_t time = loading->router.reader->time;

    if (!loading->has_window)
        take_first_row(loader);
    if (!loading->groups)
        add_row(loader->dataset, &loading->router, loading->window);
    else if (time >= loading->window.from && time <= loading->window.to)
        by_name_add_row(loading->groups, time);
}

static void close_series(void *context)
{
    struct loader *loader = context;
    AUTO_FREE struct loading *loading = loader->loading;

    by_name_close(loading->groups);
    router_close(&loading->router);
}

struct series_listener load_listener(struct loader *loader)
{
    return (struct series_listener){open_series, take_row, close_series, loader};
}

void load_series(struct series_reader *reader, void *context)
{
    struct loader *loader = context;

    if (loader->live)
        load_live(reader, loader);
    else
        series_share(
            reader,
            &(struct series_listeners){{load_listener(loader), load_listener(loader->also)},
                                       loader->also ? 2 : 1},
            NULL, NULL);
}
