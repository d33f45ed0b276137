#include "plot/layout/sweep.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/data/sweep_load.h"
#include "plot/layout/colours.h"
#include "plot/layout/values.h"
#include "plot/scene/stroke.h"

/* Of the panels that nobody has asked for. */
constexpr int FEW_PANELS = 4;
constexpr int MOST_UNASKED_PANELS = 8;

static struct text without_ideal(const struct quantity *quantity)
{
    struct text name = text_of(quantity->name);

    text_skip(&name, IDEAL_PREFIX);
    return name;
}

/* Each -y has a panel for each of its units. With no -y, each column has one. */
static size_t find_panel(struct sweep *sweep, const struct quantity *quantity)
{
    for (size_t i = 0; i < sweep->panel_count; i++) {
        const struct quantity *first = sweep->panels[i].first;

        if (first->asked == quantity->asked && first->unit == quantity->unit &&
            (first->asked->formula_count ||
             text_equal(without_ideal(first), without_ideal(quantity))))
            return i;
    }
    APPEND(sweep->panels, sweep->panel_count)->first = quantity;
    return sweep->panel_count - 1;
}

/* A line with no value still opens its panel, so that panels keep the order of the columns. */
static void add_point(struct sweep *sweep, const struct dataset *dataset, const struct line *line)
{
    const char *cell = catalogue_key(&dataset->catalogue, line->entity, dataset->request->against);
    size_t number = find_panel(sweep, line->quantity);
    struct sweep_panel *panel = &sweep->panels[number];
    bool is_ideal = text_starts(text_of(line->quantity->name), IDEAL_PREFIX);

    if (!line->trace.open.count || !sweep_axis_add(&sweep->axis, cell))
        return;
    *APPEND(sweep->points, sweep->count) = (struct sweep_point){
        line, .panel = number, .is_ideal = is_ideal, .repeats = line->trace.open};
    bucket_merge(&panel->all, &line->trace.open);
    if (!is_ideal)
        names_number_of_string(&panel->columns, line->quantity->name);
}

/* Returns, as a new string, the words of some columns and their unit. */
static char *label_of(const struct text *columns, size_t count, const struct unit *unit,
                      const char *given)
{
    char *label = given ? memory_format("%s", given) : NULL;

    for (size_t i = 0; i < count && !given; i++) {
        AUTO_FREE char *words = column_words(columns[i].at);

        memory_append(&label, ", ", "%s", words);
    }
    if (unit && *unit->symbol)
        memory_append(&label, " ", "(%s)", unit->symbol);
    return label;
}

/* How much a panel is worth if nobody has asked for it. "time" is mostly when a row was made, but
 * in a table with nothing else it is the result. */
enum worth { WORTH_NOTHING, WORTH_TIME, WORTH_CONSTANT, WORTH_VARYING, WORTHS };

static enum worth worth_of(const struct sweep_panel *panel)
{
    struct text name = text_of(panel->first->name);

    if (!panel->columns.count)
        return WORTH_NOTHING;
    if (panel->first->asked->formula_count)
        return WORTH_VARYING;
    if (text_among(name, "time|status|slurm_job"))
        return text_is(name, "time") ? WORTH_TIME : WORTH_NOTHING;
    return panel->all.min < panel->all.max ? WORTH_VARYING : WORTH_CONSTANT;
}

static void choose_panels(struct sweep *sweep, const struct selection *selection)
{
    size_t counts[WORTHS] = {0};
    AUTO_FREE char *omitted = NULL;

    FOR_EACH (panel, sweep->panels, sweep->panel_count)
        counts[worth_of(panel)]++;
    size_t results = counts[WORTH_VARYING] + counts[WORTH_CONSTANT];
    enum worth least = !results                                        ? WORTH_TIME
                       : results > FEW_PANELS && counts[WORTH_VARYING] ? WORTH_VARYING
                                                                       : WORTH_CONSTANT;

    FOR_EACH (panel, sweep->panels, sweep->panel_count) {
        const char *given = panel->first->asked->label;

        if (worth_of(panel) < least)
            continue;
        if (!selection->count && sweep->shown_count == MOST_UNASKED_PANELS) {
            memory_append(&omitted, " ", "%s", panel->first->name);
            continue;
        }
        panel->label = label_of(panel->columns.texts, panel->columns.count, panel->first->unit,
                                given ? given : selection->common.label);
        sweep->shown_count++;
    }
    if (omitted)
        report("only %d panels are drawn; choose with -y for %s", MOST_UNASKED_PANELS, omitted);
}

/* The label says what the panel's does not: the key, and which of several columns it is. */
static void assign_curve(struct sweep *sweep, struct sweep_point *point)
{
    AUTO_FREE char *label = point->key ? memory_format("%s", point->key) : NULL;
    AUTO_FREE char *words = column_words(point->line->quantity->name);
    size_t known = sweep->curves.count;

    if (sweep->panels[point->panel].columns.count > 1)
        memory_append(&label, ": ", "%s", words + (point->is_ideal ? strlen(IDEAL_PREFIX) : 0));
    point->curve = names_number_of_string(&sweep->curves, label ? label : "");
    if (label && point->curve == known)
        legend_add(&sweep->legend, memory_format("%s", label), SWATCH_LINE, colour_of_place(known));
}

bool sweep_points_share_curve(const struct sweep_point *a, const struct sweep_point *b)
{
    return a->panel == b->panel && a->is_ideal == b->is_ideal && a->curve == b->curve;
}

static int compare_points(const void *left, const void *right)
{
    const struct sweep_point *a = left, *b = right;

    if (a->panel != b->panel)
        return a->panel < b->panel ? -1 : 1;
    if (a->is_ideal != b->is_ideal)
        return a->is_ideal ? -1 : 1;
    if (a->curve != b->curve)
        return a->curve < b->curve ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Gives the points their curves, and merges repeats. Returns whether there are any. */
static bool join_points(struct sweep *sweep)
{
    size_t kept = 0;
    bool has_repeats = false;

    FOR_EACH (point, sweep->points, sweep->count) {
        if (sweep->panels[point->panel].label)
            assign_curve(sweep, point);
        free(point->key);
        point->key = NULL;
    }
    SORT(sweep->points, sweep->count, compare_points);
    FOR_EACH (point, sweep->points, sweep->count) {
        if (!sweep->panels[point->panel].label)
            continue;
        if (kept && !compare_points(&sweep->points[kept - 1], point))
            bucket_merge(&sweep->points[kept - 1].repeats, &point->repeats);
        else
            sweep->points[kept++] = *point;
        has_repeats |= sweep->points[kept - 1].repeats.count > 1;
    }
    sweep->count = kept;
    return has_repeats;
}

/* Unless it is logarithmic, the range of values has 0 in it. */
static void choose_axes(struct sweep *sweep, const struct selection *selection)
{
    FOR_EACH (panel, sweep->panels, sweep->panel_count) {
        struct value_axis axis = choice_axis(panel->first->asked, selection);
        double low = axis.is_logarithmic ? INFINITY : fmin(panel->all.min, 0);

        FOR_EACH (point, sweep->points, sweep->count)
            if (&sweep->panels[point->panel] == panel)
                low = fmin(low, values_least_positive(&point->repeats));
        panel->axis = values_complete(axis, low, fmax(panel->all.max, 0));
    }
}

bool sweep_arrange(struct sweep *sweep, const struct dataset *dataset)
{
    struct text against = text_of(dataset->request->against);
    struct sweep_axis *axis = &sweep->axis;

    *sweep = (struct sweep){.axis_label = label_of(&against, 1, column_unit(against), NULL)};
    for (size_t i = 0; i < dataset->line_count; i++)
        add_point(sweep, dataset, dataset->lines[i]);
    choose_panels(sweep, &dataset->request->selection);
    if (!sweep->shown_count) {
        report("nothing to draw: no chosen row has both a value of '%s' and a number to draw",
               against.at);
        return false;
    }
    if (!sweep_axis_settle(axis, dataset->request->is_against_log)) {
        report("--log-x needs numbers above 0 in '%s'", against.at);
        return false;
    }
    FOR_EACH (point, sweep->points, sweep->count)
        point->place = axis->places[names_number_of_string(
            &axis->cells, catalogue_key(&dataset->catalogue, point->line->entity, against.at))];
    AUTO_FREE char *differences = sweep_keys_assign(sweep->points, sweep->count, dataset);

    if (join_points(sweep))
        sweep->note =
            memory_format("Dots are means of repeats; whiskers run from least to greatest.");
    if (sweep->note && differences)
        memory_append(&sweep->note, " ", "The repeats differ in: %s.", differences);
    choose_axes(sweep, &dataset->request->selection);
    sweep->has_dashes = dataset->request->has_dashes;
    for (size_t i = 0; i < sweep->legend.count && sweep->has_dashes; i++)
        sweep->legend.entries[i].pattern = stroke_pattern(i);
    if (axis->is_logarithmic)
        memory_append(&sweep->axis_label, ", ", "log scale");
    if (sweep->curves.count > MOST_CURVES)
        report("%zu lines are more than the limit of %d; choose some with -w", sweep->curves.count,
               MOST_CURVES);
    return sweep->curves.count <= MOST_CURVES && panels_within_limit(sweep->shown_count);
}

void sweep_free(struct sweep *sweep)
{
    FOR_EACH (panel, sweep->panels, sweep->panel_count) {
        names_free(&panel->columns);
        free(panel->label);
    }
    free(sweep->panels);
    free(sweep->points);
    free(sweep->axis_label);
    free(sweep->note);
    names_free(&sweep->curves);
    legend_free(&sweep->legend);
    sweep_axis_free(&sweep->axis);
}
