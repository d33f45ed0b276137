#include "plot/layout/panels.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/data/lines.h"
#include "plot/data/top.h"
#include "plot/layout/panel_labels.h"
#include "plot/layout/sums.h"
#include "plot/layout/values.h"
#include "plot/scene/stroke.h"

constexpr int FEW_LINES = 6;
constexpr int MOST_STACKS = 4;
constexpr int MOST_METRICS = 5; /* in a picture that has other things too */

struct arrangement {
    struct dataset *dataset;
    struct panel *panels;
    size_t count;
};

/* Moves the lines that are like the first to the front, and returns how many they are. */
static size_t gather(struct line **lines, size_t count, line_comparer *differ)
{
    AUTO_FREE struct line **others = memory_new(count, sizeof(struct line *));
    size_t alike = 1, unlike = 0;

    for (size_t i = 1; i < count; i++) {
        if (differ(lines[0], lines[i]))
            others[unlike++] = lines[i];
        else
            lines[alike++] = lines[i];
    }
    memcpy(lines + alike, others, unlike * sizeof(struct line *));
    return alike;
}

static bool vary(struct line *const *lines, size_t count, line_comparer *differ)
{
    for (size_t i = 1; i < count; i++)
        if (differ(lines[0], lines[i]))
            return true;
    return false;
}

static bool is_zero(const struct line *line)
{
    return line->trace.whole.min == 0 && line->trace.whole.max == 0;
}

static bool are_zero(struct line *const *lines, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!is_zero(lines[i]))
            return false;
    return true;
}

static void move_to_end(struct line **lines, size_t *count, size_t index)
{
    struct line *line = lines[index];

    memmove(lines + index, lines + index + 1, (--*count - index) * sizeof(struct line *));
    lines[*count] = line;
}

/* Eight GPUs of one size need one line for it. */
static size_t merge_capacities(struct line **lines, size_t count)
{
    for (size_t i = count ? count - 1 : 0; i > 0 && line_is_capacity(lines[i - 1]); i--) {
        const struct bucket *a = &lines[i - 1]->trace.whole, *b = &lines[i]->trace.whole;

        if (!lines_compare_quantities(lines[i - 1], lines[i]) &&
            !lines_compare_runs(lines[i - 1], lines[i]) && a->min == b->max && a->max == b->min)
            move_to_end(lines, &count, i);
    }
    return count;
}

static size_t count_capacities(struct line *const *lines, size_t count)
{
    size_t found = 0;

    while (found < count && line_is_capacity(lines[count - 1 - found]))
        found++;
    return found < count ? found : 0;
}

/* Only lines like the first that is no sum are stacked: a sum over all keys, or the processes of a
 * GPU upon the GPU, would count the same twice. The others go after them, as lines. */
static void stack_lines(struct panel *panel, struct bucket *all, const struct dataset *dataset)
{
    size_t measured = panel_measured(panel);

    if (panel->heat_map || all->min < 0) {
        report(panel->heat_map ? "more than 16 lines are not stacked; choose some with --top or -w"
                               : "values below 0 are not stacked");
        return;
    }
    const struct line *first = panel->lines[0];

    for (size_t i = 0; i < measured && first->entity->is_all; i++)
        first = panel->lines[i];
    const struct entity *model = first->entity;
    panel->stacked = measured;
    for (size_t i = measured; i-- > 0;)
        if (panel->lines[i]->entity->is_all != model->is_all ||
            strcmp(panel->lines[i]->entity->keys, model->keys) != 0 ||
            lines_compare_runs(panel->lines[i], first))
            move_to_end(panel->lines, &panel->stacked, i);
    all->max = fmax(all->max, sums_highest(panel->lines, panel->stacked, dataset));
}

static void add_panel(struct arrangement *arrangement, struct line **lines, size_t count,
                      struct bucket all, bool is_part)
{
    const struct request *request = arrangement->dataset->request;
    struct panel *panel = APPEND(arrangement->panels, arrangement->count);
    const struct quantity *first = lines[0]->quantity;
    const struct unit *unit = first->unit;
    size_t measured = count - count_capacities(lines, count);

    *panel = (struct panel){
        .lines = lines,
        .count = count,
        .capacities = count - measured,
        .scale = 1,
        .axis = choice_axis(first->asked, &request->selection),
        .has_dashes = request->has_dashes,
        .heat_map = measured > MOST_CURVES,
        .several_quantities = vary(lines, measured, lines_compare_quantities),
        .several_entities = vary(lines, measured, lines_compare_entities),
        .several_runs = vary(lines, measured, lines_compare_runs),
        .runs = arrangement->dataset->runs,
    };
    for (size_t i = 1; i < count; i++)
        panel->several_files |=
            !lines[i]->entity->is_all && lines_are_twins(lines[i - 1], lines[i]);
    if (panel->axis.is_stacked)
        stack_lines(panel, &all, arrangement->dataset);
    if (unit && strcmp(unit->symbol, "MiB") == 0 && all.max >= 2048 && !panel->axis.has_low &&
        !panel->axis.has_high) {
        unit = column_unit(text_of("_gib"));
        panel->scale = first->unit->size / unit->size;
    }
    values_fit_panel(panel, unit, all);

    const char *given = first->asked->label ? first->asked->label : request->selection.common.label;

    panel->labelled = given && !is_part;
    if (panel->labelled)
        memory_append(&panel->label, "", "%s", given);
    else
        panel_name(panel, unit);
    if (unit && *unit->symbol)
        memory_append(&panel->label, " ", "(%s)", unit->symbol);
}

/* Runs with too many lines to overlay get a panel each, on one scale. */
static void add_panels(struct arrangement *arrangement, struct line **lines, size_t count,
                       bool is_part)
{
    bool apart = count - count_capacities(lines, count) > MOST_CURVES;
    struct bucket all = {0};

    for (size_t i = 0; i < count; i++)
        bucket_merge(&all, &lines[i]->trace.whole);
    for (size_t done = 0, alike; done < count; done += alike) {
        alike = apart ? gather(lines + done, count - done, lines_compare_runs) : count;
        add_panel(arrangement, lines + done, alike, all, is_part);
    }
}

/* Of many columns that nobody asked for by name, those that are 0 throughout only clutter. */
static size_t drop_zeros(struct line **lines, size_t count)
{
    if (count <= FEW_LINES || lines[0]->quantity->asked->formula_count || are_zero(lines, count) ||
        vary(lines, count, lines_compare_entities))
        return count;
    for (size_t i = count; i-- > 0;)
        if (is_zero(lines[i]))
            move_to_end(lines, &count, i);
    return count;
}

/* Lines of one unit share a panel. Where they are too many, the sum over all keys gets its own, and
 * then each column. */
static void arrange_unit(struct arrangement *arrangement, struct line **lines, size_t count)
{
    const struct request *request = arrangement->dataset->request;

    SORT(lines, count, lines_compare_in_panel);
    /* A panel that nobody has asked for is not drawn for the sake of a limit. */
    if (lines[0]->quantity->asked->subjects && lines[0]->quantity->asked->formula_count &&
        line_is_capacity(lines[0]))
        return;
    count = merge_capacities(lines, count);
    size_t measured = count - count_capacities(lines, count), before = arrangement->count;

    if (measured <= MOST_CURVES || !vary(lines, measured, lines_compare_entities)) {
        add_panels(arrangement, lines, drop_zeros(lines, count), false);
        return;
    }
    size_t done = lines[0]->entity->is_all ? gather(lines, count, lines_compare_totals) : 0;

    if (done)
        add_panels(arrangement, lines, drop_zeros(lines, done), false);
    measured = count - count_capacities(lines + done, count - done);
    bool several = vary(lines + done, measured - done, lines_compare_quantities);

    while (done < count) {
        size_t alike =
            several ? gather(lines + done, count - done, lines_compare_quantities) : count - done;

        if (request->selection.count || arrangement->count == before ||
            !are_zero(lines + done, alike))
            add_panels(arrangement, lines + done, alike, several);
        done += alike;
    }
}

/* The label of the run's own stack needs no "all". */
static void add_stack(struct arrangement *arrangement, struct line **lines, size_t count,
                      bool is_alone)
{
    for (size_t i = count; i-- > 0;)
        if (bucket_mean(&lines[i]->trace.whole) < 0.1 && lines[i]->trace.whole.max < 10)
            move_to_end(lines, &count, i);
    if (!count)
        return;
    add_panel(arrangement, lines, count, (struct bucket){.max = 100}, false);
    struct panel *panel = &arrangement->panels[arrangement->count - 1];

    panel->stacked = count;
    panel->of_states = true;
    panel->axis = (struct value_axis){.high = 100};
    if (is_alone)
        return;
    free(panel->label);
    panel->label = memory_format("Time of %s (%%)", lines[0]->entity->label);
}

/* Each entity gets a stack, unless they are many. A panel of one state is for jobs that have it. */
static void arrange_shares(struct arrangement *arrangement, struct line **lines, size_t count)
{
    size_t states = lines[0]->quantity->asked->formula_count;

    if (states == 1) {
        if (!are_zero(lines, count))
            arrange_unit(arrangement, lines, count);
        return;
    }
    SORT(lines, count, lines_compare_in_panel);
    for (size_t done = 0, alike; count <= MOST_STACKS * states && done < count; done += alike) {
        alike = gather(lines + done, count - done, lines_compare_entities);
        if (alike <= states)
            add_stack(arrangement, lines + done, alike, alike == count);
    }
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;

    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static int compare_names(const struct line *a, const struct line *b)
{
    return strcmp(a->entity->name ? a->entity->name : "", b->entity->name ? b->entity->name : "");
}

/* A loss and a rate of learning have nothing in common, so each name gets a panel. Where nobody has
 * asked for them, those that never change get none. */
static void arrange_by_name(struct arrangement *arrangement, struct line **lines, size_t count)
{
    const struct quantity *quantity = lines[0]->quantity;
    bool is_chosen =
        quantity->asked->subjects && arrangement->dataset->request->selection.count > 1;
    size_t most = is_chosen ? arrangement->count + MOST_METRICS : MOST_PANELS;

    SORT(lines, count, compare_arrivals);
    for (size_t done = 0, alike; done < count && arrangement->count < most; done += alike) {
        struct bucket all = {0};

        alike = gather(lines + done, count - done, compare_names);
        for (size_t i = 0; i < alike; i++)
            bucket_merge(&all, &lines[done + i]->trace.whole);
        if ((is_chosen && all.min == all.max) || !lines[done]->entity->name)
            continue;
        SORT(lines + done, alike, lines_compare_in_panel);
        add_panel(arrangement, lines + done, alike, all, false);
        struct panel *panel = &arrangement->panels[arrangement->count - 1];

        if (panel->labelled)
            continue;
        free(panel->label);
        panel->label =
            memory_format(quantity->unit ? "Time per %s (s)" : "%s", lines[done]->entity->name);
        panel->labelled = true;
    }
}

struct panel *panels_arrange(struct dataset *dataset, size_t *count)
{
    struct arrangement arrangement = {.dataset = dataset};

    SORT(dataset->lines, dataset->line_count, lines_compare_requests);
    for (size_t done = 0; done < dataset->line_count;) {
        size_t alike =
            gather(dataset->lines + done, dataset->line_count - done, lines_compare_units);
        bool by_host = dataset->lines[done]->quantity->asked->adds_up_ranks;
        size_t kept = by_host ? sums_by_host(dataset->lines + done, alike, dataset) : alike;
        size_t before = arrangement.count;
        const char *subject = dataset->lines[done]->quantity->asked->subjects;
        size_t top =
            dataset->request->top || !subject ? dataset->request->top : subject_named(subject)->top;
        size_t left_out = by_host ? 0 : top_choose(dataset->lines + done, &kept, top);

        bool has_shares = subject && subject_named(subject)->has_shares;

        if (kept)
            (has_shares ? arrange_shares
             : dataset->lines[done]->quantity->has_own_panels
                 ? arrange_by_name
                 : arrange_unit)(&arrangement, dataset->lines + done, kept);
        for (; before < arrangement.count; before++)
            arrangement.panels[before].left_out = left_out;
        done += alike;
    }
    if (arrangement.count > MOST_PANELS && dataset->lines[0]->quantity->asked->subjects) {
        report("only %d of %zu panels are drawn; choose others with -y", MOST_PANELS,
               arrangement.count);
        while (arrangement.count > MOST_PANELS)
            free(arrangement.panels[--arrangement.count].label);
    }
    *count = arrangement.count;
    return arrangement.panels;
}

bool panels_within_limit(size_t count)
{
    if (count > MOST_PANELS)
        report("%zu panels are more than the limit of %d; choose columns with -y", count,
               MOST_PANELS);
    return count <= MOST_PANELS;
}

void panels_free(struct panel *panels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(panels[i].label);
        free(panels[i].colours);
    }
    free(panels);
}

const float *panel_pattern(const struct panel *panel, size_t index)
{
    return panel->has_dashes && index >= panel->stacked ? stroke_pattern(index - panel->stacked)
                                                        : NULL;
}
