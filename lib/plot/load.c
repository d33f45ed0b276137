#include "plot/load.h"

#include "series/router.h"

static void *make_line(void *dataset, const struct quantity *quantity, const struct thing *thing)
{
    return dataset_add_line(dataset, quantity, thing);
}

void load_series(struct dataset *dataset, struct input *input)
{
    struct router router;
    const struct series_reader *reader = &router.reader;

    if (!router_open(&router, input, &dataset->catalogue, make_line, dataset))
        return;
    while (series_next(&router.reader)) {
        if (!dataset->has_origin)
            dataset_set_origin(dataset, reader->time);
        if (reader->time < dataset->from || reader->time > dataset->to)
            continue;
        const struct route *route = router_route(&router);

        for (struct feed *feed = route->feeds; feed != route->end; feed++) {
            struct line *line = feed->line;

            trace_add(&line->trace, reader->time, router_value(&router, feed), line->capacity);
        }
    }
    router_close(&router);
}
