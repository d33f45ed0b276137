#include "plot/data/shortlist.h"

#include "analysis/weighting.h"
#include "base/folder.h"
#include "base/memory.h"

/* With fewer entities in its first rows, a series is not worth a second pass. */
constexpr long ROWS_TRIED = 20000;
constexpr size_t LEAST_ENTITIES = 2000;

/* top_choose weighs the samples around a gap a little otherwise, so it gets some to spare. */
constexpr size_t SPARE = 100;

struct candidate {
    struct cadence cadence;
    long rows;
    bool is_listed; /* a total is so from the start */
};

struct pass {
    const struct request *request;
    struct shortlist *shortlist;
    struct router router;
    struct candidate *entities;
    size_t entity_count;
    double *integrals; /* of each recipe of each entity; NaN if it has no value, or is a total */
    size_t count;
    long most_rows; /* that an entity has had */
    double step;    /* between the last two rows of that one, in microseconds; or 0 */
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
    struct candidate *entity = APPEND(pass->entities, pass->entity_count);

    for (size_t i = 0; i < router->identifying_count; i++)
        entity->is_listed |= text_is(series_text(router->reader, router->identifying[i]), "all");
    for (size_t i = 0; i < router->recipe_count; i++)
        *APPEND(pass->integrals, pass->count) = NAN;
}

/* The samples before the first step have counted for a microsecond each. */
static void set_step(struct pass *pass, double step)
{
    for (size_t i = 0; pass->step == 0 && i < pass->count; i++)
        pass->integrals[i] *= step;
    pass->step = step;
}

/* As in top_choose, a mean counts for the time that it stands for. A reading, and a first mean,
 * count for the step of the longest line. */
static void add_row(struct pass *pass)
{
    struct router *router = &pass->router;
    const struct route *route = router_route(router);

    if (router->last == pass->entity_count)
        add_entity(pass);
    struct candidate *entity = &pass->entities[router->last];

    if (router_was_absent(router))
        cadence_step(&entity->cadence, router->time_before);
    struct period period = cadence_step(&entity->cadence, router->reader->time);
    double own = (double)(period.end - period.start);

    if (++entity->rows > pass->most_rows) {
        pass->most_rows = entity->rows;
        if (own > 0)
            set_step(pass, own);
    }
    for (struct feed *feed = route->feeds; feed != route->end && !entity->is_listed; feed++) {
        bool is_timed = feed->recipe->quantity->sample == SAMPLE_MEAN && own > 0 && pass->step > 0;
        double *integral = &pass->integrals[router->last * router->recipe_count +
                                            (size_t)(feed->recipe - router->recipes)];

        *integral = number_sum(*integral, fabs(router_value(router, feed)) *
                                              (is_timed ? own : larger(pass->step, 1)));
    }
}

/* False if the series has few entities. */
static bool integrate(struct pass *pass, struct series_reader *reader)
{
    for (long row = 0;
         (row != ROWS_TRIED || pass->entity_count >= LEAST_ENTITIES) && series_next(reader); row++)
        add_row(pass);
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
static void list_largest(const struct pass *pass, size_t recipe)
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
        pass->entities[score->entity].is_listed = true;
}

static void fill_shortlist(const struct pass *pass)
{
    const struct router *router = &pass->router;
    struct shortlist *shortlist = pass->shortlist;

    for (size_t recipe = 0; recipe < router->recipe_count; recipe++)
        list_largest(pass, recipe);
    shortlist->unlisted = memory_new(router->recipe_count, sizeof *shortlist->unlisted);
    for (size_t entity = 0; entity < pass->entity_count; entity++) {
        bool is_listed = pass->entities[entity].is_listed;

        if (is_listed)
            names_number(&shortlist->identities, router->entities.texts[entity]);
        for (size_t recipe = 0; recipe < router->recipe_count && !is_listed; recipe++)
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
    free(pass.entities);
    return shortlist->unlisted;
}

void shortlist_free(struct shortlist *shortlist)
{
    names_free(&shortlist->identities);
    free(shortlist->unlisted);
}
