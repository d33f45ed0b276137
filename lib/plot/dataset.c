#include "plot/dataset.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/report.h"

/* A trace has at least half its capacity across the picture: more than a bucket for each pixel,
 * until there are so many traces that they make a heat map, and then so many that they must share
 * the budget. */
enum { FULL_CAPACITY = 4096, BUCKET_BUDGET = 640 << 10, MANY_LINES = 100, MOST_LINES = 100000 };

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

static void *own(struct dataset *dataset, void *allocation)
{
	return *APPEND(dataset->owned, dataset->owned_count) = allocation;
}

void dataset_open(struct dataset *dataset, const struct request *request)
{
	*dataset = (struct dataset){
	    .request = request, .capacity = FULL_CAPACITY, .from = INT64_MIN, .to = INT64_MAX};
}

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
	struct quantity *quantity = own(loader->dataset, memory_new(1, sizeof *quantity));

	*quantity = (struct quantity){own(loader->dataset, text_copy(line->name)), reader->input->name,
	                              unit, panel, order};
	recipe.quantity = quantity;
	*APPEND(loader->recipes, loader->recipe_count) = recipe;
}

static void plan(struct loader *loader)
{
	struct dataset *dataset = loader->dataset;
	const struct request *request = dataset->request;

	loader->key_names = own(dataset, text_copy(text_of("")));
	for (size_t i = 0; i < loader->reader.count; i++) {
		const struct series_column *column = &loader->reader.columns[i];
		struct text name = text_of(column->name);
		struct line_request line = {.name = name, .term_count = 1, .terms = {name}};

		if (column->kind == COLUMN_KEY)
			loader->key_names =
			    own(dataset, memory_format("%s%s%s", loader->key_names,
			                               *loader->key_names ? ", " : "", name.at));
		if (column->kind == COLUMN_KEY || text_is(name, "name")) {
			loader->identifying[loader->identifying_count++] = i;
			names_number(&dataset->keys, name);
		} else if (column->kind == COLUMN_VALUE) {
			size_t order = names_number(&dataset->columns, name);

			if (!request->panel_count)
				add_recipe(loader, &request->common, &line, order);
		}
	}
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

static void append_word(char **text, const char *prefix, const char *word)
{
	char *longer = memory_format("%s%s%s%s%.200s", *text ? *text : "", *text ? " " : "", prefix,
	                             *prefix ? " " : "", word);

	free(*text);
	*text = longer;
}

static const struct thing *describe_thing(struct loader *loader)
{
	struct dataset *dataset = loader->dataset;
	struct thing *thing = own(dataset, memory_new(1, sizeof *thing));
	char *keys = NULL, *brief = NULL, *name = NULL;

	for (size_t i = 0; i < loader->identifying_count; i++) {
		const struct series_column *column = &loader->reader.columns[loader->identifying[i]];
		char *value = column_unescape(series_text(&loader->reader, loader->identifying[i]));
		bool is_key = column->kind == COLUMN_KEY;

		thing->is_all |= is_key && strcmp(value, "all") == 0;
		if (strcmp(value, "nan") != 0) {
			append_word(is_key ? &keys : &name, is_key ? column->name : "", value);
			append_word(&brief, "", value);
		}
		free(value);
	}
	thing->label = own(dataset, name && keys ? memory_format("%s (%s)", name, keys)
	                                         : memory_format("%s", name   ? name
	                                                               : keys ? keys
	                                                                      : ""));
	thing->brief = brief ? own(dataset, brief) : "";
	thing->keys = loader->key_names;
	free(keys);
	free(name);
	return thing;
}

static struct line *add_line(struct dataset *dataset, const struct quantity *quantity,
                             const struct thing *thing)
{
	struct line *line = memory_new(1, sizeof *line);

	*line = (struct line){.quantity = quantity, .thing = thing, .capacity = dataset->capacity};
	*APPEND(dataset->lines, dataset->line_count) = line;
	if (dataset->line_count == MANY_LINES ||
	    dataset->line_count * dataset->capacity > BUCKET_BUDGET) {
		dataset->capacity /= 2;
		for (size_t i = 0; i < dataset->line_count; i++) {
			struct line *other = dataset->lines[i];

			/* The sum over all keys is drawn as a curve, however many they are. */
			if (i >= MANY_LINES || !other->thing->is_all)
				trace_limit(&other->trace, other->capacity = dataset->capacity);
		}
	}
	return line;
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
		    (struct feed){recipe, add_line(dataset, recipe->quantity, thing)};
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
	/* Things take turns, so a row is most often of the one that came after the last row's before.
	 */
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

static void set_origin(struct dataset *dataset, int64_t first)
{
	const struct request *request = dataset->request;

	dataset->has_origin = true;
	dataset->origin = request->start.kind ? instant_resolve(request->start, first) : first;
	if (request->from.kind)
		dataset->from = instant_resolve(request->from, dataset->origin);
	if (request->to.kind)
		dataset->to = instant_resolve(request->to, dataset->origin);
}

void dataset_read(struct dataset *dataset, struct input *input)
{
	struct loader loader = {.dataset = dataset};
	struct series_reader *reader = &loader.reader;

	if (!series_open(reader, input, dataset->request->keys, dataset->request->key_count))
		return;
	plan(&loader);
	loader.identity = memory_new(2, INPUT_LONGEST_LINE);
	while (series_next(reader)) {
		if (!dataset->has_origin)
			set_origin(dataset, reader->time);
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

static bool check_named(const struct names *names, struct text name, const char *what)
{
	char *list = NULL;

	for (size_t i = 0; i < names->count; i++)
		if (text_equal(names->texts[i], name))
			return true;
	for (size_t i = 0; i < names->count; i++)
		append_word(&list, "", names->texts[i].at);
	report("no %s '%.*s'; the input has %s", what, TEXT_SHOWN(name), list ? list : "none");
	free(list);
	return false;
}

static bool check_panel(const struct dataset *dataset, const struct panel_request *panel)
{
	for (size_t i = 0; i < panel->filter_count; i++)
		if (!check_named(&dataset->keys, panel->filters[i].key, "key"))
			return false;
	for (size_t l = 0; l < panel->line_count; l++)
		for (size_t t = 0; t < panel->lines[l].term_count; t++)
			if (!check_named(&dataset->columns, panel->lines[l].terms[t], "column of values"))
				return false;
	return true;
}

static void settle_range(struct dataset *dataset, struct bucket all)
{
	const struct request *request = dataset->request;
	const struct instant markers[] = {request->start, request->end};

	if (!request->start.kind && !request->from.kind && !request->to.kind &&
	    all.first < dataset->origin)
		dataset->origin = all.first;
	for (size_t i = 0; i < COUNT(markers); i++) {
		int64_t time = i ? instant_resolve(markers[i], dataset->origin) : dataset->origin;

		if (markers[i].kind)
			bucket_merge(&all, &(struct bucket){.first = time, .last = time});
	}
	dataset->from = request->from.kind ? dataset->from : all.first;
	dataset->to = request->to.kind ? dataset->to : all.last;
}

bool dataset_finish(struct dataset *dataset)
{
	const struct request *request = dataset->request;
	struct bucket all = {0};
	size_t kept = 0;

	for (size_t i = 0; i < dataset->line_count; i++) {
		struct line *line = dataset->lines[i];

		if (line->trace.open.count) {
			trace_finish(&line->trace);
			bucket_merge(&all, &line->trace.whole);
			dataset->lines[kept++] = line;
		} else {
			free(line);
		}
	}
	dataset->line_count = kept;
	for (size_t i = 0; i <= request->panel_count; i++)
		if (!check_panel(dataset, i ? &request->panels[i - 1] : &request->common))
			return false;
	if (!kept) {
		report("nothing to draw: %s", !dataset->has_origin
		                                  ? "the series has no rows"
		                                  : "no number in the chosen rows and columns");
		return false;
	}
	settle_range(dataset, all);
	return true;
}

void dataset_close(struct dataset *dataset)
{
	for (size_t i = 0; i < dataset->line_count; i++) {
		trace_free(&dataset->lines[i]->trace);
		free(dataset->lines[i]);
	}
	for (size_t i = 0; i < dataset->owned_count; i++)
		free(dataset->owned[i]);
	free(dataset->lines);
	free(dataset->owned);
	names_free(&dataset->columns);
	names_free(&dataset->keys);
}
