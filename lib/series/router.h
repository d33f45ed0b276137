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
    const struct quantity *quantity;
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
};

struct router {
    const struct series_reader *reader;
    struct catalogue *catalogue;
    line_maker *make_line;
    void *consumer;
    struct recipe *recipes;
    size_t recipe_count;
    size_t identifying[SERIES_MOST_COLUMNS], identifying_count; /* the keys, and the name */
    char *identity;
    struct names entities;
    struct route *routes;
    size_t last; /* the entity of the last row */
};

/* Several routers can share a reader. */
void router_open(struct router *router, const struct series_reader *reader,
                 struct catalogue *catalogue, line_maker *make_line, void *consumer);
void router_close(struct router *router);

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

double router_evaluate(const struct router *router, struct feed *feed);

/* The current row's value for a feed. Ask once for each row. */
static inline double router_value(const struct router *router, struct feed *feed)
{
    const struct term *term = feed->recipe->terms;

    return feed->recipe->is_plain ? term->factor * series_value(router->reader, term->column)
                                  : router_evaluate(router, feed);
}
