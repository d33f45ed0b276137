#include "plot/data/shortlist.h"

#include "base/folder.h"
#include "base/memory.h"

/* With fewer entities in its first rows, a series is not worth a second pass. */
constexpr long ROWS_TRIED = 20000;
constexpr size_t LEAST_ENTITIES = 2000;

/* top_choose weighs the samples around a gap a little otherwise, so it gets some to spare. */
constexpr size_t SPARE = 100;

struct pass {
    const struct request *request;
    struct shortlist *shortlist;
    struct router router;
    double *integrals; /* of each recipe of each entity; NaN if it has no value, or is a total */
    size_t count;
    bool *is_total;
    size_t entity_count;
};

struct score {
    double integral;
    size_t entity;
};

static void *make_no_line(void *pass, const struct quantity *, const struct entity *)
{
    return pass;
}

static void add_entity(struct pass *pass)
{
    const struct router *router = &pass->router;
    bool *is_total = APPEND(pass->is_total, pass->entity_count);

    for (size_t i = 0; i < router->identifying_count; i++)
        *is_total |= text_is(series_text(router->reader, router->identifying[i]), "all");
    for (size_t i = 0; i < router->recipe_count; i++)
        *APPEND(pass->integrals, pass->count) = NAN;
}

static void add_row(struct pass *pass, double step)
{
    struct router *router = &pass->router;
    const struct route *route = router_route(router);

    if (router->last == pass->entity_count)
        add_entity(pass);
    for (struct feed *feed = route->feeds; feed != route->end && !pass->is_total[router->last];
         feed++) {
        double *integral = &pass->integrals[router->last * router->recipe_count +
                                            (size_t)(feed->recipe - router->recipes)];

        *integral = number_sum(*integral, fabs(router_value(router, feed)) * step);
    }
}

/* Each sample counts for the time before it, and the first as the second does. False if the series
 * has few entities, or is not in the order of time. */
static bool integrate(struct pass *pass, struct series_reader *reader)
{
    int64_t time = 0, step = 0;

    for (long row = 0; series_next(reader); row++) {
        if ((row && reader->time < time) ||
            (row == ROWS_TRIED && pass->entity_count < LEAST_ENTITIES))
            return false;
        if (row && reader->time > time) {
            for (size_t i = 0; !step && i < pass->count; i++)
                pass->integrals[i] *= (double)(reader->time - time);
            step = reader->time - time;
        }
        time = reader->time;
        add_row(pass, step ? (double)step : 1);
    }
    return pass->entity_count >= LEAST_ENTITIES && !reader->input->failed;
}

/* The sum over the recipes that share a panel with one. */
static double integral_in_panel(const struct pass *pass, size_t entity, size_t recipe)
{
    const struct router *router = &pass->router;
    const struct quantity *own = router->recipes[recipe].quantity;
    double sum = NAN;

    for (size_t i = 0; i < router->recipe_count; i++) {
        const struct quantity *other = router->recipes[i].quantity;

        if (other == own || (other->asked == own->asked && other->unit == own->unit &&
                             (own->unit || own->asked->formula_count)))
            sum = number_sum(sum, pass->integrals[entity * router->recipe_count + i]);
    }
    return sum;
}

static int compare_scores(const void *left, const void *right)
{
    const struct score *a = left, *b = right;

    if (a->integral != b->integral)
        return a->integral > b->integral ? -1 : 1;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

/* Whenever twice the wanted number have been gathered, the lesser half is dropped. */
static void mark_largest(const struct pass *pass, size_t recipe, bool *is_listed)
{
    size_t wanted = 2 * pass->request->top + SPARE, count = 0;
    AUTO_FREE struct score *best = memory_new(2 * wanted, sizeof *best);
    double least = -1;

    for (size_t entity = 0; entity < pass->entity_count; entity++) {
        double integral = integral_in_panel(pass, entity, recipe);

        if (integral > least)
            best[count++] = (struct score){integral, entity};
        if (count == 2 * wanted) {
            SORT(best, count, compare_scores);
            least = best[wanted - 1].integral;
            count = wanted;
        }
    }
    FOR_EACH (score, best, count)
        is_listed[score->entity] = true;
}

static void fill_shortlist(const struct pass *pass)
{
    const struct router *router = &pass->router;
    struct shortlist *shortlist = pass->shortlist;
    bool *is_listed = pass->is_total;

    for (size_t recipe = 0; recipe < router->recipe_count; recipe++)
        mark_largest(pass, recipe, is_listed);
    shortlist->unlisted = memory_new(router->recipe_count, sizeof *shortlist->unlisted);
    for (size_t entity = 0; entity < pass->entity_count; entity++) {
        if (is_listed[entity])
            names_number(&shortlist->identities, router->entities.texts[entity]);
        for (size_t recipe = 0; recipe < router->recipe_count && !is_listed[entity]; recipe++)
            if (!isnan(integral_in_panel(pass, entity, recipe)))
                shortlist->unlisted[recipe]++;
    }
}

static void read_series(struct series_reader *reader, void *context)
{
    struct pass *pass = context;
    struct catalogue catalogue = {&pass->request->selection, .most_lines = SIZE_MAX / 10};

    router_open(&pass->router, reader, &catalogue, make_no_line, pass);
    pass->router.omits_entities = true;
    if (pass->router.recipe_count && integrate(pass, reader))
        fill_shortlist(pass);
    router_close(&pass->router);
    catalogue_free(&catalogue);
}

bool shortlist_make(struct shortlist *shortlist, const struct request *request, const char *path)
{
    AUTO_FREE char *notes = NULL; /* the second pass will say them */
    struct pass pass = {request, .shortlist = shortlist};
    struct input input;
    struct text header;

    *shortlist = (struct shortlist){0};
    if (strcmp(path, "-") == 0 || !is_filled_file(path))
        return false;
    input_open_noted(&input, path, &notes);
    if (input_peek(&input, &(size_t){0}, &header, INPUT_FOREVER) && series_is_ours(header))
        series_read(&input, request->selection.keys, request->selection.key_count, read_series,
                    &pass);
    input_close(&input);
    free(pass.integrals);
    free(pass.is_total);
    return shortlist->unlisted;
}

void shortlist_free(struct shortlist *shortlist)
{
    names_free(&shortlist->identities);
    free(shortlist->unlisted);
}
