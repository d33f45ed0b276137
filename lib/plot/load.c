#include "plot/load.h"

#include <stdlib.h>

#include "base/memory.h"
#include "series/reader.h"

enum { MOST_LINES = 100000 };

struct term {
    size_t column;
    double factor;
    bool seen;
};

/* How a quantity is got from a row of the series being read. */
struct recipe {
    const struct quantity *quantity;
    size_t term_count;
    struct term terms[MOST_TERMS];
};

struct feed {
    struct recipe *recipe;
    struct line *line;
};

/* Where the rows of one thing go. */
struct route {
    struct feed *feeds;
    size_t count;
    size_t successor;
};

struct loader {
    struct dataset *dataset;
    struct series_reader reader;
    struct recipe *recipes;
    size_t recipe_count;
    size_t identifying[SERIES_MOST_COLUMNS], identifying_count; /* the keys, and the name */
    char *key_names;
    char *identity;
    struct names things;
    struct route *routes;
    size_t last; /* the thing of the last row */
};

static size_t find_column(const struct series_reader *reader, struct text name)
{
    size_t column = 0;

    while (column < reader->count && !text_is(name, reader->columns[column].name))
        column++;
    return column;
}

static void add_recipe(struct loader *loader, const struct panel_request *panel,
                       const struct line_request *line, size_t order)
{
    const struct series_reader *reader = &loader->reader;
    const struct unit *unit = column_unit(line->name);
    struct recipe recipe = {.term_count = line->term_count};

    unit = unit ? unit : column_unit(line->terms[0]);
    for (size_t i = 0; i < line->term_count; i++) {
        const struct unit *from = column_unit(line->terms[i]);
        struct term *term = &recipe.terms[i];

        term->column = find_column(reader, line->terms[i]);
        if (term->column == reader->count || reader->columns[term->column].kind != COLUMN_VALUE)
            return;
        term->factor = line->subtracted[i] ? -1 : 1;
        if (from && unit && strcmp(from->quantity, unit->quantity) == 0)
            term->factor *= from->size / unit->size;
    }
    struct quantity *quantity = dataset_own(loader->dataset, memory_new(1, sizeof *quantity));

    *quantity = (struct quantity){dataset_own(loader->dataset, text_copy(line->name)),
                                  reader->input->name, unit, panel, order};
    recipe.quantity = quantity;
    *APPEND(loader->recipes, loader->recipe_count) = recipe;
}

static void plan(struct loader *loader)
{
    struct dataset *dataset = loader->dataset;
    const struct request *request = dataset->request;

    for (size_t i = 0; i < loader->reader.count; i++) {
        const struct series_column *column = &loader->reader.columns[i];
        struct text name = text_of(column->name);
        struct line_request line = {.name = name, .term_count = 1, .terms = {name}};

        if (column->kind == COLUMN_KEY)
            memory_append(&loader->key_names, ", ", "%s", column->name);
        if (column->kind == COLUMN_KEY || text_is(name, "name")) {
            loader->identifying[loader->identifying_count++] = i;
            names_number(&dataset->keys, name);
        } else if (column->kind == COLUMN_VALUE) {
            size_t order = names_number(&dataset->columns, name);

            if (!request->panel_count)
                add_recipe(loader, &request->common, &line, order);
        }
    }
    dataset_own(dataset, loader->key_names);
    for (size_t p = 0; p < request->panel_count; p++)
        for (size_t l = 0; l < request->panels[p].line_count; l++)
            add_recipe(loader, &request->panels[p], &request->panels[p].lines[l], l);
}

/* A filter on a key that this series lacks lets all pass: it is meant for another file. */
static bool passes(const struct series_reader *reader, const struct panel_request *panel)
{
    bool passed = true;

    for (size_t i = 0; i < panel->filter_count && passed; i++) {
        size_t column = find_column(reader, panel->filters[i].key);

        if (column == reader->count || reader->columns[column].kind == COLUMN_VALUE ||
            column == reader->time_column)
            continue;
        char *value = column_unescape(series_text(reader, column));

        passed = key_filter_passes(&panel->filters[i], text_of(value));
        free(value);
    }
    return passed;
}

static const struct thing *describe_thing(struct loader *loader)
{
    struct dataset *dataset = loader->dataset;
    struct thing *thing = dataset_own(dataset, memory_new(1, sizeof *thing));
    char *keys = NULL, *name = NULL;

    for (size_t i = 0; i < loader->identifying_count; i++) {
        const struct series_column *column = &loader->reader.columns[loader->identifying[i]];
        char *value = column_unescape(series_text(&loader->reader, loader->identifying[i]));

        if (strcmp(value, "nan") != 0 && *value) {
            memory_append(&thing->brief, " ", "%.200s", value);
            if (column->kind == COLUMN_KEY)
                memory_append(&keys, ", ", "%s %.200s", column->name, value);
            else
                memory_append(&name, " ", "%.200s", value);
        }
        thing->is_all |= column->kind == COLUMN_KEY && strcmp(value, "all") == 0;
        free(value);
    }
    if (keys)
        memory_append(&name, " ", name ? "(%s)" : "%s", keys);
    thing->label = name ? dataset_own(dataset, name) : "";
    thing->brief = thing->brief ? dataset_own(dataset, thing->brief) : "";
    thing->keys = loader->key_names ? loader->key_names : "name";
    free(keys);
    return thing;
}

RARE static void add_route(struct loader *loader, size_t number)
{
    struct dataset *dataset = loader->dataset;
    struct route *route = APPEND(loader->routes, number);
    const struct thing *thing = NULL;

    if (dataset->line_count + loader->recipe_count > MOST_LINES ||
        number > 10 * (size_t)MOST_LINES) {
        input_fail(loader->reader.input,
                   "has more than the limit of %d lines; choose with -y and "
                   "--where",
                   MOST_LINES);
        return;
    }
    for (size_t i = 0; i < loader->recipe_count; i++) {
        struct recipe *recipe = &loader->recipes[i];

        if (!passes(&loader->reader, &dataset->request->common) ||
            !passes(&loader->reader, recipe->quantity->asked))
            continue;
        thing = thing ? thing : describe_thing(loader);
        *APPEND(route->feeds, route->count) =
            (struct feed){recipe, dataset_add_line(dataset, recipe->quantity, thing)};
    }
}

static const struct route *route_of_row(struct loader *loader)
{
    struct text identity = {loader->identity, 0};
    size_t known = loader->things.count;

    if (loader->identifying_count == 1) {
        identity = series_text(&loader->reader, loader->identifying[0]);
    } else {
        for (size_t i = 0; i < loader->identifying_count; i++) {
            char *end = padded_put(loader->identity + identity.length,
                                   series_text(&loader->reader, loader->identifying[i]));

            *end = '\n';
            identity = text_between(loader->identity, end + 1);
        }
    }
    /* Things take turns, so a row is most often of the one that came after the last row's
     * before. */
    size_t number = known ? loader->routes[loader->last].successor : 0;

    if (!known || !padded_equal(loader->things.texts[number], identity)) {
        number = names_number(&loader->things, identity);
        if (number == known)
            add_route(loader, number);
        loader->routes[loader->last].successor = number;
    }
    loader->last = number;
    return &loader->routes[number];
}

/* A term that has never had a value is one that the log lacks, as sar -u lacks irq, and is left out
 * of the sum. Any other missing term leaves the sum missing. */
static double evaluate(const struct series_reader *reader, struct recipe *recipe)
{
    double sum = 0;
    bool any = false;

    if (recipe->term_count == 1)
        return recipe->terms->factor * series_value(reader, recipe->terms->column);
    for (struct term *term = recipe->terms; term < recipe->terms + recipe->term_count; term++) {
        double value = series_value(reader, term->column);

        if (isnan(value) && !term->seen)
            continue;
        sum += term->factor * value;
        any = term->seen = true;
    }
    return any ? sum : NAN;
}

void load_series(struct dataset *dataset, struct input *input)
{
    struct loader loader = {.dataset = dataset};
    struct series_reader *reader = &loader.reader;

    if (!series_open(reader, input, dataset->request->keys, dataset->request->key_count))
        return;
    plan(&loader);
    loader.identity = memory_new(2, INPUT_LONGEST_LINE);
    while (series_next(reader)) {
        if (!dataset->has_origin)
            dataset_set_origin(dataset, reader->time);
        if (reader->time < dataset->from || reader->time > dataset->to)
            continue;
        const struct route *route = route_of_row(&loader);

        for (size_t i = 0; i < route->count; i++) {
            struct feed feed = route->feeds[i];

            trace_add(&feed.line->trace, reader->time, evaluate(reader, feed.recipe),
                      feed.line->capacity);
        }
    }
    for (size_t i = 0; i < loader.things.count; i++)
        free(loader.routes[i].feeds);
    free(loader.routes);
    free(loader.recipes);
    free(loader.identity);
    names_free(&loader.things);
    series_close(reader);
}
