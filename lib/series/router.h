/* Routes the rows of a series to a consumer's lines: one for each selected quantity of each entity.
 *
 *     while (series_next(reader)) {
 *         const struct route *route = router_route(&router);
 *
 *         for (struct feed *feed = route->feeds; feed != route->end; feed++)
 *             add(feed->line, reader->time, router_value(&router, feed));
 *     }
 */
#pragma once

#include "series/catalogue.h"
#include "series/reader.h"

/* Returns the consumer's new line, or NULL if it has no use for this one. */
typedef void *line_maker(void *consumer, const struct quantity *quantity,
                         const struct entity *entity);

struct term {
    size_t column;
    double factor;
    bool seen;
};

/* How a quantity is got from a row. */
struct recipe {
    struct quantity *quantity;
    bool is_rate; /* of the sum, which is a counter */
    bool is_plain;
    size_t term_count;
    struct term terms[MOST_TERMS];
};

struct feed {
    struct recipe *recipe;
    void *line;
    double last_sum; /* for a rate */
    int64_t last_time;
};

/* Where the rows of one entity go. */
struct route {
    struct feed *feeds, *end;
    size_t successor;
    int64_t time; /* of its last row, once `is_seen` */
    bool is_seen;
};

/* The only entities that are to get lines. */
struct shortlist {
    struct names identities;
    size_t *unlisted; /* for each recipe, how many others have values */
};

struct router {
    const struct series_reader *reader;
    struct catalogue *catalogue;
    line_maker *make_line;
    void *consumer;
    const struct shortlist *shortlist; /* or NULL; see router_keep_to */
    bool omits_entities;               /* `make_line` is given NULL for them */
    struct recipe *recipes;
    size_t recipe_count;
    size_t identifying[SERIES_MOST_COLUMNS], identifying_count; /* the keys, and the name */
    char *identity;
    struct names entities;
    struct route *routes;
    size_t last;     /* the entity of the last row */
    size_t unwanted; /* one that has no lines */
    bool has_unwanted;

    bool may_be_sparse;
    int64_t time, time_before; /* of the last two samples */
    long samples, rows_in_sample;
    long repeats; /* samples that begin with the only entity of the one before */
};

/* Several routers can share a reader. */
void router_open(struct router *router, const struct series_reader *reader,
                 struct catalogue *catalogue, line_maker *make_line, void *consumer);
void router_close(struct router *router);

/* Leaves out the entities that are not on a list, which has been made for this very series. */
void router_keep_to(struct router *router, const struct shortlist *shortlist);

/* Of a folder, a series that has none of the chosen columns need not be read. */
static inline bool router_has_use(const struct router *router)
{
    return router->recipe_count || !router->reader->origin.facts;
}

/* Finds the current row's entity among all, or adds it. */
RARE size_t router_find(struct router *router, struct text identity);

struct text router_join_keys(struct router *router);

/* Returns where the current row goes. */
static inline const struct route *router_route(struct router *router)
{
    struct text identity = router->identifying_count == 1
                               ? series_text(router->reader, router->identifying[0])
                               : router_join_keys(router);
    /* Entities take turns, so a row is most often of the one that came after the last row's
     * before. */
    size_t number = router->routes ? router->routes[router->last].successor : 0;

    if (!router->routes || !padded_equal(router->entities.texts[number], identity))
        number = router_find(router, identity);
    router->last = number;
    return &router->routes[number];
}

/* pidstat and iostat -z list only what is active, and in a table with one row for each time a text
 * may be a state. Returns whether the current row's entity was absent from the sample at
 * `time_before`; the row then stands for no more than the time since. Ask once for each row. */
static inline bool router_was_absent(struct router *router)
{
    if (!router->may_be_sparse)
        return false;
    struct route *route = &router->routes[router->last];
    int64_t time = router->reader->time;

    if (time != router->time || !router->samples) {
        router->repeats +=
            route->is_seen && route->time == router->time && router->rows_in_sample == 1;
        router->time_before = router->time;
        router->time = time;
        router->samples++;
        router->rows_in_sample = 0;
    }
    bool was_absent = router->samples > 1 && router->time_before < time &&
                      (!route->is_seen || route->time < router->time_before);

    router->rows_in_sample++;
    route->time = time;
    route->is_seen = true;
    /* Devices that are read one after the other have times of their own, but never twice in a row.
     */
    return was_absent && (router->reader->subject || 3 * router->repeats > router->samples);
}

double router_evaluate(const struct router *router, struct feed *feed);

/* The current row's value for a feed. Ask once for each row. */
static inline double router_value(const struct router *router, struct feed *feed)
{
    const struct term *term = feed->recipe->terms;

    return feed->recipe->is_plain ? term->factor * series_value(router->reader, term->column)
                                  : router_evaluate(router, feed);
}
