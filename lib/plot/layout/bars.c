#include "plot/layout/bars.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/layout/colours.h"

/* What is drawn without -y: the first of these lists whose first column the table has. */
static const char *const usual_columns[] = {"time_s|run_s", "self_s|total_s",
                                            "busy_s|idle_s|overhead_s|untraced_s"};

/* Sums by label, in the order in which labels came. */
struct totals {
    struct names labels;
    double *sums;
};

static size_t index_of_label(struct totals *totals, const char *label)
{
    size_t count = totals->labels.count, number = names_number_of_string(&totals->labels, label);

    if (number == count)
        (void)APPEND(totals->sums, count);
    return number;
}

static int compare_sums(const void *left, const void *right)
{
    const double *a = *(double *const *)left, *b = *(double *const *)right;

    return *a != *b ? (*a < *b ? 1 : -1) : (a > b) - (a < b);
}

/* Returns, as a new array, the rank of each sum: largest first, or else in the order of arrival. */
static size_t *places_of(const struct totals *totals, bool by_size)
{
    size_t count = totals->labels.count, *places = memory_new(count + 1, sizeof *places);
    AUTO_FREE double **order = memory_new(count + 1, sizeof *order);

    for (size_t i = 0; i < count; i++)
        order[i] = &totals->sums[i];
    if (by_size)
        SORT(order, count, compare_sums);
    for (size_t i = 0; i < count; i++)
        places[order[i] - totals->sums] = i;
    return places;
}

static const char *choose_columns(const struct dataset *dataset)
{
    const struct names *columns = &dataset->catalogue.columns;

    for (size_t list = 0; list < COUNT(usual_columns); list++)
        for (size_t i = 0; i < columns->count; i++)
            if (text_is((struct text){usual_columns[list], strcspn(usual_columns[list], "|")},
                        columns->texts[i].at))
                return usual_columns[list];
    return columns->count ? columns->texts[0].at : "";
}

/* The cells to draw. Each cell of a table is a line of the dataset. */
struct cells {
    const struct line **all;
    size_t count;
    bool stacked; /* rows make the parts of a bar */
};

static bool is_whole(const struct line *cell, const struct cells *cells)
{
    struct text name = text_of(cell->quantity->name);

    return !text_is(name, cells->all[0]->quantity->name) &&
           (text_starts(name, "total_") || text_starts(name, "limit_") ||
            text_starts(name, "run_"));
}

/* The first or the last of an entity's values: those of its keys, then its name. */
static const char *key_value(const struct entity *entity, bool last)
{
    const char *found = NULL;

    for (size_t i = 0; i < entity->value_count && (last || !found); i++)
        found = entity->values[i] ? entity->values[i] : found;
    return found ? found : "";
}

static void choose_cells(struct cells *cells, const struct dataset *dataset)
{
    const char *list = dataset->request->selection.count ? NULL : choose_columns(dataset);
    const struct names *keys = &dataset->catalogue.keys;

    for (size_t i = 0; i < dataset->line_count; i++) {
        const struct line *line = dataset->lines[i];

        /* A row for "all" would dwarf the rest. */
        if (line->entity->is_all && line->entity != dataset->lines[0]->entity)
            continue;
        if (line->trace.open.count && (!list || text_among(text_of(line->quantity->name), list)))
            *APPEND(cells->all, cells->count) = line;
    }
    /* Moves a cell of the list's first column to the front, as is_whole compares with that one. */
    for (size_t i = 1;
         list && i < cells->count && !text_starts(text_of(list), cells->all[0]->quantity->name);
         i++) {
        const struct line *first = cells->all[0];

        cells->all[0] = cells->all[i];
        cells->all[i] = first;
    }
    cells->stacked = keys->count > 1 && !text_among(keys->texts[0], "entry|pid");
}

static const char *bar_label(const struct cells *cells, const struct line *cell)
{
    return key_value(cell->entity, !cells->stacked);
}

static const char *part_label(const struct cells *cells, const struct line *cell)
{
    return cells->stacked ? key_value(cell->entity, true) : cell->quantity->name;
}

static void add_legend(struct bars *bars, const struct cells *cells, const struct totals *parts,
                       const size_t *places)
{
    size_t count = parts->labels.count;

    bars->part_count = count < MOST_BAR_PARTS ? count : MOST_BAR_PARTS;
    for (size_t place = 0; place < bars->part_count; place++) {
        size_t i = 0;

        while (places[i] != place)
            i++;
        bool is_rest = count > MOST_BAR_PARTS && place + 1 == MOST_BAR_PARTS;

        legend_add(&bars->legend,
                   is_rest          ? memory_format("%zu others", count - place)
                   : cells->stacked ? memory_format("%s", parts->labels.texts[i].at)
                                    : column_words(parts->labels.texts[i].at),
                   SWATCH_PATCH, colour_of_place(place));
    }
    for (size_t i = 0; i < cells->count && bars->legend.count == bars->part_count; i++)
        if (is_whole(cells->all[i], cells))
            legend_add(&bars->legend, column_words(cells->all[i]->quantity->name), SWATCH_PATCH,
                       WHOLE_GREY);
}

static void fill(struct bars *bars, const struct cells *cells, size_t room, bool by_size)
{
    struct totals rows = {0}, parts = {0};

    for (size_t i = 0; i < cells->count; i++) {
        const struct line *cell = cells->all[i];
        size_t row = index_of_label(&rows, bar_label(cells, cell));

        if (is_whole(cell, cells))
            continue;
        size_t part = index_of_label(&parts, part_label(cells, cell));

        rows.sums[row] += cell->trace.open.sum;
        parts.sums[part] += cell->trace.open.sum;
    }
    AUTO_FREE size_t *row_places = places_of(&rows, by_size || rows.labels.count > room),
                     *part_places = places_of(&parts, cells->stacked);

    bars->count = rows.labels.count < room ? rows.labels.count : room;
    bars->omitted = rows.labels.count - bars->count;
    bars->all = memory_new(bars->count, sizeof *bars->all);
    add_legend(bars, cells, &parts, part_places);
    for (size_t i = 0; i < cells->count; i++) {
        const struct line *cell = cells->all[i];
        size_t row = row_places[index_of_label(&rows, bar_label(cells, cell))];

        if (row >= bars->count)
            continue;
        struct bar *bar = &bars->all[row];
        double value = cell->trace.open.sum;

        bar->whole = bar->label ? bar->whole : NAN;
        bar->label = bar_label(cells, cell);
        if (is_whole(cell, cells)) {
            bar->whole = fmax(bar->whole, cell->trace.open.max);
        } else {
            size_t part = part_places[index_of_label(&parts, part_label(cells, cell))];

            bar->parts[part < MOST_BAR_PARTS ? part : MOST_BAR_PARTS - 1] += value;
            bar->sum += value;
        }
        bars->most = fmax(bars->most, fmax(bar->sum, bar->whole));
    }
    free(rows.sums);
    free(parts.sums);
    names_free(&rows.labels);
    names_free(&parts.labels);
}

/* Returns why cells cannot be stacked, or NULL. */
static const char *find_problem(const struct cells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        if (cells->all[i]->quantity->asked != cells->all[0]->quantity->asked)
            return "a table with no time takes one -y";
        if (cells->all[i]->quantity->unit != cells->all[0]->quantity->unit)
            return "the columns of a bar must have one unit";
        if (cells->all[i]->trace.open.min < 0)
            return "a bar cannot show a negative value";
    }
    return NULL;
}

/* Whether rows that nothing tells apart, such as the repeats of a sweep, share a cell. */
static bool has_repeats(const struct cells *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (cells->all[i]->trace.open.count > 1)
            return true;
    return false;
}

bool bars_arrange(struct bars *bars, struct dataset *dataset, size_t room)
{
    const struct names *keys = &dataset->catalogue.keys;
    struct cells cells = {0};

    *bars = (struct bars){0};
    choose_cells(&cells, dataset);
    const char *problem = cells.all
                              ? find_problem(&cells)
                              : "no row has the chosen keys and a number in the chosen columns";

    if (problem) {
        report("nothing to draw: %s", problem);
    } else {
        const struct quantity *first = cells.all[0]->quantity;
        const char *label =
            first->asked->label ? first->asked->label : dataset->request->selection.common.label;
        bool named = !cells.stacked && keys->count &&
                     !column_is_key(keys->texts[keys->count - 1]) &&
                     !is_digit(*bar_label(&cells, cells.all[0]));

        bars->axis_title = memory_format("%s", label         ? label
                                               : first->unit ? first->unit->quantity
                                                             : first->name);
        if (first->unit && *first->unit->symbol)
            memory_append(&bars->axis_title, " ", "(%s)", first->unit->symbol);
        if (keys->count && !named && keys->texts[0].length)
            memory_append(&bars->axis_title, " ", "by %s", keys->texts[0].at);
        fill(bars, &cells, room, named);
        if (has_repeats(&cells))
            memory_append(&bars->axis_title, "; ", "repeated rows are added up");
        if (bars->omitted)
            memory_append(&bars->axis_title, "; ", "%zu smaller ones are left out", bars->omitted);
    }
    free(cells.all);
    return !problem;
}

void bars_free(struct bars *bars)
{
    free(bars->all);
    free(bars->axis_title);
    legend_free(&bars->legend);
}
