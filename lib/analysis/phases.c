#include "analysis/phases.h"

#include <stdlib.h>

#include "analysis/humanize.h"
#include "base/memory.h"

/* What the other columns leave of a terminal's 80. */
enum { NARROW_LABEL = 22 };

struct group {
    const struct mark **marks;
    size_t count;
};

struct sums {
    double calls, inside, spanned;
    double stretches; /* of marks that follow each other with no gap */
    struct extent extents[FIGURES];
};

static bool follows_on(const struct group *group, size_t index)
{
    return index && llabs(group->marks[index]->start - group->marks[index - 1]->end) <= 1;
}

/* Adds the marks from place `from` to place `to`, where a mark takes one place and can be cut. */
static struct sums add_up(const struct run *run, const struct group *group, double from, double to)
{
    struct sums sums = {0};

    for (size_t i = (size_t)from; (double)i < to && i < group->count; i++) {
        const struct mark *mark = group->marks[i];
        double first = fmax(from - (double)i, 0), last = fmin(to - (double)i, 1);
        struct period period = period_part(
            period_within((struct period){mark->start, mark->end}, run->period), first, last);

        sums.calls += mark->calls * (last - first);
        sums.inside += mark->calls == 1 ? period_seconds(period) : mark->inside * (last - first);
        sums.spanned += period_seconds(period);
        sums.stretches += sums.stretches == 0 || !follows_on(group, i);
        for (enum figure figure = 0; figure < FIGURES; figure++)
            if (figure_kinds[figure].measure >= OF_LEVEL)
                track_extend(run_track(run, figure_kinds[figure].metric), &run->grid, period,
                             &sums.extents[figure]);
    }
    return sums;
}

static void work_out(double figures[FIGURES], const struct run *run, struct sums sums,
                     bool owns_its_time)
{
    /* In less time than lies between two samples, those show what went on around it. */
    if (sums.spanned < 0.9 * run->interval_seconds * sums.stretches)
        sums = (struct sums){sums.calls, sums.inside, .spanned = 0};
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        const struct figure_kind *kind = &figure_kinds[figure];

        if (kind->measure < OF_LEVEL)
            figures[figure] = kind->measure == OF_TIME ? sums.inside : round(sums.calls);
        else if (kind->measure == OF_LEVEL || owns_its_time)
            figures[figure] = figure_of_extent(figure, sums.extents[figure]);
        else
            figures[figure] = NAN;
        figures[figure] /= kind->is_for_each ? sums.calls : 1;
    }
}

/* Blocks of several processes overlap, and merged ones have other work between their calls. */
static bool owns_its_time(const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->marks[i]->calls > 1 ||
            (i && group->marks[i]->start < group->marks[i - 1]->end - 1))
            return false;
    return true;
}

/* Sets the figures, and their parts where those tell of noise. */
static void measure_marks(struct phase *phase, const struct run *run, const struct group *group)
{
    double count = (double)group->count;
    bool owns = owns_its_time(group);

    work_out(phase->figures, run, add_up(run, group, 0, count), owns);
    for (int part = 0; part < PHASE_PARTS; part++) {
        double figures[FIGURES];

        work_out(figures, run,
                 add_up(run, group, count * part / PHASE_PARTS, count * (part + 1) / PHASE_PARTS),
                 owns);
        for (int i = 0; i < FIGURES; i++) {
            const struct figure_kind *kind = &figure_kinds[i];
            bool is_mean =
                kind->measure == OF_LEVEL && metric_kinds[kind->metric].sample == SAMPLE_MEAN;
            bool is_sum = kind->measure == OF_TIME || kind->measure == OF_INTEGRAL;

            figures[i] *= is_sum && !kind->is_for_each ? PHASE_PARTS : 1;
            phase->parts[i][part] =
                is_mean || (is_sum && group->count >= PHASE_PARTS) ? figures[i] : NAN;
        }
    }
}

/* The start of a stretch's first step is a guess, and a program warms up in it. So the figures for
 * each step come from those that follow another. */
static void measure(struct phase *phase, const struct run *run, const struct group *group)
{
    struct group steady = {0};
    struct phase of_steady;

    measure_marks(phase, run, group);
    for (size_t i = 0; i < group->count; i++)
        if (group->marks[i]->kind == MARK_STEP && follows_on(group, i) &&
            group->marks[i]->start >= run->period.start)
            *APPEND(steady.marks, steady.count) = group->marks[i];
    if (steady.count)
        measure_marks(&of_steady, run, &steady);
    for (size_t i = 0; i < FIGURES; i++) {
        if (!figure_kinds[i].is_for_each)
            continue;
        if (steady.count) {
            phase->figures[i] = of_steady.figures[i];
            memcpy(phase->parts[i], of_steady.parts[i], sizeof phase->parts[0]);
        } else if (phase->figures[FIGURE_COUNT] < 2) {
            phase->figures[i] = NAN;
        }
    }
    free(steady.marks);
}

static void measure_whole(struct phase *phase, const struct run *run)
{
    const struct mark whole = {.start = run->period.start, .end = run->period.end, .calls = 1};

    *phase = (struct phase){.source = "run", .name = "all"};
    measure(phase, run, &(struct group){(const struct mark *[]){&whole}, 1});
    if (run->tree_count) {
        phase->figures[FIGURE_CORES] = run_figure(run, FIGURE_CORES);
        phase->figures[FIGURE_PEAK] = run_figure(run, FIGURE_PEAK);
    }
}

void phases_measure(struct phases *phases, const struct run *run)
{
    const struct marks *marks = run->marks;
    AUTO_FREE struct group *groups =
        memory_new(marks->names.count * MARK_KINDS + 1, sizeof *groups);

    *phases = (struct phases){0};
    measure_whole(APPEND(phases->all, phases->count), run);
    for (size_t i = 0; i < marks->count; i++) {
        struct group *group = &groups[marks->all[i].name * MARK_KINDS + marks->all[i].kind];

        if (run_shows(run, &marks->all[i]))
            *APPEND(group->marks, group->count) = &marks->all[i];
    }
    for (size_t i = 0; i < marks->count; i++) {
        struct group *group = &groups[marks->all[i].name * MARK_KINDS + marks->all[i].kind];

        if (!group->count)
            continue;
        struct phase *phase = APPEND(phases->all, phases->count);

        phase->source = mark_kind_names[marks->all[i].kind];
        phase->name = marks_name(marks, &marks->all[i]);
        measure(phase, run, group);
        free(group->marks);
        group->count = 0;
    }
}

void phases_tabulate(const struct phases *phases, struct table *table)
{
    table_add_columns(table, "source");
    for (int i = 0; i < FIGURES; i++)
        table_add_columns(table, figure_kinds[i].column);
    table_add_columns(table, "name");
    for (size_t row = 0; row < phases->count; row++) {
        table_add_text(table, phases->all[row].source);
        for (int i = 0; i < FIGURES; i++)
            table_add_number(table, phases->all[row].figures[i], 5);
        table_add_text(table, phases->all[row].name);
    }
}

char *phase_label(const struct phase *phase)
{
    if (strcmp(phase->source, "run") == 0)
        return memory_format("whole run");
    return strcmp(phase->source, "phase") == 0
               ? memory_format("%s", phase->name)
               : memory_format("%s: %s", phase->source, phase->name);
}

static bool is_known(const struct phases *phases, int figure)
{
    for (size_t row = 0; row < phases->count; row++)
        if (!isnan(phases->all[row].figures[figure == FIGURE_COUNT ? FIGURE_EACH : figure]))
            return true;
    return false;
}

static int compare_totals(const void *left, const void *right)
{
    const struct phase *a = *(const struct phase *const *)left,
                       *b = *(const struct phase *const *)right;
    double excess = b->figures[FIGURE_TOTAL] - a->figures[FIGURE_TOTAL];

    return excess != 0 ? (excess > 0 ? 1 : -1) : (a > b) - (a < b);
}

/* Returns, as a new array, whether each phase is the whole run or among the longest others. */
static bool *choose_longest(const struct phases *phases, size_t most)
{
    AUTO_FREE const struct phase **order = memory_new(phases->count, sizeof(struct phase *));
    bool *chosen = memory_new(phases->count, sizeof *chosen);

    for (size_t i = 0; i < phases->count; i++)
        order[i] = &phases->all[i];
    qsort(order + 1, phases->count - 1, sizeof(struct phase *), compare_totals);
    for (size_t i = 0; i < phases->count && i <= most; i++)
        chosen[order[i] - phases->all] = true;
    return chosen;
}

/* Steps outside any phase make one of their own name, which adds nothing to their row. */
static bool is_made_of_steps(const struct phases *phases, size_t row)
{
    const struct phase *phase = &phases->all[row], *next = phase + 1;

    return row + 1 < phases->count && !strcmp(next->source, "step") &&
           !strcmp(phase->name, next->name);
}

void phases_describe(const struct phases *phases, struct table *table, size_t most, bool narrow)
{
    AUTO_FREE bool *chosen = choose_longest(phases, most);
    bool known[FIGURES];

    table_add_column(table, "phase");
    for (int i = 0; i < FIGURES; i++)
        if ((known[i] = is_known(phases, i) &&
                        !(narrow && (i == FIGURE_GPU_PEAK || i == FIGURE_ENERGY_EACH))))
            table_add_column(table, figure_kinds[i].title);
    for (size_t i = 1; i <= phases->count; i++) {
        const struct phase *phase = &phases->all[i % phases->count];

        if (i < phases->count && (is_made_of_steps(phases, i) || !chosen[i]))
            continue;
        AUTO_FREE char *label = phase_label(phase);

        if (narrow)
            humanize_shorten(label, NARROW_LABEL);
        table_add_text(table, label);
        for (int figure = 0; figure < FIGURES; figure++)
            if (known[figure])
                table_add_figure(
                    table,
                    humanize_column(figure_kinds[figure].column, phase->figures[figure]).text);
    }
}
