#include "series/router.h"

#include "base/memory.h"

constexpr int MOST_LINES = 100000;

/* Beyond so many entities, those that the filters leave out are not remembered. */
constexpr int MOST_UNWANTED = 4096;

/* Whether a counter in one unit has a rate in the other. */
static bool is_rate_of(const struct unit *rate, const struct unit *counter)
{
    return rate && counter &&
           ((!strcmp(rate->quantity, "Rate") && !strcmp(counter->quantity, "Count")) ||
            (!strcmp(rate->quantity, "Throughput") && !strcmp(counter->quantity, "Memory")));
}

/* Only our own panels have alternatives, as a user's column may have "|" in its name. */
static size_t find_term(const struct series_reader *reader, const struct choice *choice,
                        struct text term)
{
    size_t column = series_find(reader, term);

    for (struct text name;
         column == reader->count && choice->subjects && text_split(&term, '|', &name);)
        column = series_find(reader, name);
    return column;
}

/* A job's processes are also sampled at lines of its output. */
static int64_t interval_of(const struct series_reader *reader)
{
    const struct facts *facts = reader->origin.facts;

    if (!reader->subject || !text_among(text_of(reader->subject->name), "tree|breakdown|programs"))
        return 0;
    return llround(MICROS * (facts ? fmax(facts_number(facts, "interval_s"),
                                          fmax(facts_number(facts, "slowed_interval_s"),
                                               fmax(facts_number(facts, "tree_interval_s"), 0)))
                                   : 1));
}

static void add_recipe(struct router *router, const struct choice *choice,
                       const struct formula *formula, size_t order)
{
    const struct series_reader *reader = router->reader;
    const struct unit *unit = column_unit(formula->name);
    struct recipe recipe = {.term_count = formula->term_count};

    unit = unit ? unit : column_unit(formula->terms[0]);
    recipe.is_rate = is_rate_of(unit, column_unit(formula->terms[0]));
    recipe.is_plain = !recipe.is_rate && recipe.term_count == 1;
    for (size_t i = 0; i < formula->term_count; i++) {
        const struct unit *from = column_unit(formula->terms[i]);
        struct term *term = &recipe.terms[i];

        term->column = find_term(reader, choice, formula->terms[i]);
        if (term->column == reader->count || reader->columns[term->column].kind != COLUMN_VALUE)
            return;
        term->factor = formula->subtracted[i] ? -1 : 1;
        if (from && unit && (recipe.is_rate || strcmp(from->quantity, unit->quantity) == 0))
            term->factor *= from->size / unit->size;
    }
    struct quantity *quantity = catalogue_own(router->catalogue, memory_new(1, sizeof *quantity));

    *quantity = (struct quantity){
        catalogue_own(router->catalogue, text_copy(formula->name)),
        reader->origin.name,
        unit,
        choice,
        recipe.is_rate ? SAMPLE_MEAN : reader->columns[recipe.terms->column].sample,
        interval_of(reader),
        order,
        .has_own_panels = reader->subject && reader->subject->has_own_panels};
    recipe.quantity = quantity;
    *APPEND(router->recipes, router->recipe_count) = recipe;
}

static bool identifies(const struct router *router, const struct series_column *column)
{
    const struct selection *selection = router->catalogue->selection;

    if (!series_is_table(router->reader))
        return column->kind == COLUMN_KEY || strcmp(column->name, "name") == 0;
    for (size_t i = 0; i < selection->key_count; i++)
        if (strcasecmp(column->name, selection->keys[i]) == 0)
            return true;
    return router->catalogue->tables_by_row && column->kind != COLUMN_VALUE;
}

static void add_recipes(struct router *router, const struct choice *choice)
{
    for (size_t i = 0; i < choice->formula_count; i++)
        add_recipe(router, choice, &choice->formulas[i], i);
    for (size_t i = 0; i < router->reader->count && !choice->formula_count; i++) {
        const struct series_column *column = &router->reader->columns[i];
        struct text name = text_of(column->name);

        if (column->kind == COLUMN_VALUE)
            add_recipe(router, choice, &(struct formula){name, 1, .terms = {name}},
                       names_number(&router->catalogue->columns, name));
    }
}

static void plan(struct router *router)
{
    const struct series_reader *reader = router->reader;
    struct catalogue *catalogue = router->catalogue;
    const struct selection *selection = catalogue->selection;

    if (!selection->count)
        add_recipes(router, &selection->common);
    for (size_t i = 0; i < selection->count; i++)
        if (choice_applies(reader, &selection->choices[i]))
            add_recipes(router, &selection->choices[i]);
    bool has_use = router_has_use(router);

    for (int i = 0; i < ORIGIN_KEYS && has_use; i++)
        if (reader->origin.keys[i])
            names_number_of_string(&catalogue->keys, origin_key_names[i]);
    for (size_t i = 0; i < reader->count; i++) {
        const struct series_column *column = &reader->columns[i];

        if (column->kind == COLUMN_VALUE) {
            names_number(&catalogue->columns, text_of(column->name));
        } else if (identifies(router, column) && has_use) {
            router->identifying[router->identifying_count++] = i;
            names_number(&catalogue->keys, text_of(column->name));
        }
    }
}

/* A key of an entity, or a text such as its name. */
struct trait {
    const char *column;
    char *value;
    bool is_key;
};

/* An "all" says nothing beside a key that says more: "rank 3", not "all (rank 3, pid all)". */
static void label_entity(struct catalogue *catalogue, struct entity *entity,
                         const struct trait *traits, const struct trait *end)
{
    char *keys = NULL, *key_names = NULL, *name = NULL;
    bool particular = false;

    for (const struct trait *trait = traits; trait < end; trait++)
        particular |= trait->is_key && strcmp(trait->value, "all") != 0;
    for (const struct trait *trait = traits; trait < end; trait++) {
        if (strcmp(trait->value, "all") == 0 && (particular || (entity->is_all && !trait->is_key)))
            continue;
        memory_append(&entity->brief, " ", "%.200s", trait->value);
        if (trait->is_key) {
            bool says_what = strcmp(trait->column, "source") == 0 &&
                             (text_starts(text_of(trait->value), "rank ") ||
                              text_among(text_of(trait->value), "stdout|stderr"));

            memory_append(&keys, ", ", "%s%s%.200s", says_what ? "" : trait->column,
                          says_what ? "" : " ", trait->value);
            memory_append(&key_names, ", ", "%s", trait->column);
        } else {
            memory_append(&name, " ", "%.200s", trait->value);
        }
    }
    if (keys)
        memory_append(&name, " ", name ? "(%s)" : "%s",
                      strcmp(keys, "pid all") == 0 ? "process tree" : keys);
    entity->label = name ? catalogue_own(catalogue, name) : "";
    entity->brief = entity->brief ? catalogue_own(catalogue, entity->brief) : "";
    entity->keys = key_names ? catalogue_own(catalogue, key_names) : "name";
    free(keys);
}

static const struct entity *describe_entity(struct router *router)
{
    const struct series_reader *reader = router->reader;
    const char *const *shared = reader->origin.keys;
    struct catalogue *catalogue = router->catalogue;
    struct entity *entity = catalogue_own(catalogue, memory_new(1, sizeof *entity));
    struct trait traits[ORIGIN_KEYS + SERIES_MOST_COLUMNS], *end = traits;

    for (int i = 0; i < ORIGIN_KEYS; i++)
        if (shared[i])
            *end++ = (struct trait){origin_key_names[i], (char *)shared[i], true};
    for (size_t i = 0; i < router->identifying_count; i++) {
        const struct series_column *column = &reader->columns[router->identifying[i]];
        struct text value = series_text(reader, router->identifying[i]);

        if (value.length && !text_is(value, "nan"))
            *end++ = (struct trait){column->name, catalogue_own(catalogue, column_unescape(value)),
                                    column->kind == COLUMN_KEY};
    }
    entity->value_count = catalogue->keys.count;
    entity->values = catalogue_own(catalogue, memory_new(entity->value_count + 1, sizeof(char *)));
    for (const struct trait *trait = traits; trait < end; trait++) {
        entity->values[names_number_of_string(&catalogue->keys, trait->column)] = trait->value;
        entity->name = strcmp(trait->column, "name") == 0 ? trait->value : entity->name;
        entity->is_all |= trait->is_key && strcmp(trait->value, "all") == 0;
    }
    /* A rank needs no host to be told from the others. */
    label_entity(catalogue, entity, traits + (shared[ORIGIN_HOST] && shared[ORIGIN_RANK]), end);
    return entity;
}

static bool passes(const struct router *router, const struct recipe *recipe)
{
    return choice_passes(router->reader, &router->catalogue->selection->common) &&
           choice_passes(router->reader, recipe->quantity->asked);
}

static bool is_wanted(const struct router *router)
{
    FOR_EACH (recipe, router->recipes, router->recipe_count)
        if ((recipe == router->recipes || recipe->quantity->asked != recipe[-1].quantity->asked) &&
            passes(router, recipe))
            return true;
    return false;
}

static bool is_listed(const struct router *router, struct text identity)
{
    return !router->shortlist || names_has(&router->shortlist->identities, identity);
}

static void add_route(struct router *router, size_t number)
{
    struct catalogue *catalogue = router->catalogue;
    struct route *route = APPEND(router->routes, number);
    const struct entity *entity = NULL;
    size_t count = 0, most = catalogue->most_lines ? catalogue->most_lines : MOST_LINES;

    if (catalogue->line_count + router->recipe_count > most || number > 10 * most) {
        input_fail(router->reader->input,
                   "has more than the limit of %zu lines; choose with -y and "
                   "--where",
                   most);
        return;
    }
    if (!is_listed(router, router->entities.texts[number - 1]))
        return;
    for (size_t i = 0; i < router->recipe_count; i++) {
        struct recipe *recipe = &router->recipes[i];

        if (!passes(router, recipe))
            continue;
        entity = entity || router->omits_entities ? entity : describe_entity(router);
        void *line = router->make_line(router->consumer, recipe->quantity, entity);

        if (line) {
            *APPEND(route->feeds, count) = (struct feed){recipe, line, NAN, 0};
            route->end = route->feeds + count;
            catalogue->line_count++;
        }
    }
}

size_t router_find(struct router *router, struct text identity)
{
    size_t known = router->entities.count;

    /* Of a week's processes, only the total may be wanted. */
    if (known >= MOST_UNWANTED && router->has_unwanted &&
        !(is_listed(router, identity) && is_wanted(router)))
        return router->unwanted;
    size_t number = names_number(&router->entities, identity);

    if (number == known)
        add_route(router, number);
    if (!router->routes[number].feeds) {
        router->unwanted = number;
        router->has_unwanted = true;
    }
    return router->routes[router->last].successor = number;
}

struct text router_join_keys(struct router *router)
{
    char *end = router->identity;

    for (size_t i = 0; i < router->identifying_count; i++) {
        end = padded_put(end, series_text(router->reader, router->identifying[i]));
        *end++ = '\n';
    }
    return text_between(router->identity, end);
}

/* A term that has never had a value is one that the log lacks, as sar -u lacks irq, and is left out
 * of the sum. Any other missing term leaves the sum missing. */
static double add_up(const struct series_reader *reader, struct recipe *recipe)
{
    double sum = 0;
    bool any = false;

    for (struct term *term = recipe->terms; term < recipe->terms + recipe->term_count; term++) {
        double value = series_value(reader, term->column);

        if (isnan(value) && !term->seen)
            continue;
        sum += term->factor * value;
        any = term->seen = true;
    }
    return any ? sum : NAN;
}

double router_evaluate(const struct router *router, struct feed *feed)
{
    double sum = add_up(router->reader, feed->recipe);
    int64_t time = router->reader->time;

    if (!feed->recipe->is_rate || isnan(sum))
        return sum;
    if (time == feed->last_time && !isnan(feed->last_sum))
        return NAN;
    double rate = (sum - feed->last_sum) * MICROS / (double)(time - feed->last_time);

    feed->last_sum = sum;
    feed->last_time = time;
    /* A counter that goes back has started anew, and what it counted meanwhile is not known. */
    return rate >= 0 ? rate : NAN;
}

void router_open(struct router *router, const struct series_reader *reader,
                 struct catalogue *catalogue, line_maker *make_line, void *consumer)
{
    *router = (struct router){
        .reader = reader, .catalogue = catalogue, .make_line = make_line, .consumer = consumer};
    plan(router);
    router->may_be_sparse =
        reader->subject ? reader->subject->is_sparse : router->identifying_count > 0;
    router->identity = memory_resize(NULL, 2, INPUT_LONGEST_LINE);
}

void router_keep_to(struct router *router, const struct shortlist *shortlist)
{
    router->shortlist = shortlist;
    for (size_t i = 0; i < router->recipe_count; i++)
        router->recipes[i].quantity->unlisted = shortlist->unlisted[i];
}

void router_close(struct router *router)
{
    for (size_t i = 0; i < router->entities.count; i++)
        free(router->routes[i].feeds);
    free(router->routes);
    free(router->recipes);
    free(router->identity);
    names_free(&router->entities);
}
