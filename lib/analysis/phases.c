#include "analysis/phases.h"

#include <stdio.h>

#include <stdlib.h>

#include "analysis/humanize.h"
#include "analysis/run_breakdown.h"
#include "base/memory.h"

/* A terminal's 80 columns have room for so many figures, and then for a shorter label. */
constexpr int NARROW_FIGURES = 8;
constexpr int NARROW_LABEL = 22;
constexpr int NARROWEST_LABEL = 16;

struct group {
    const struct mark **marks;
    size_t count;
};

/* A sample that reaches across the edge of a phase mixes it with its neighbour. A figure is left
 * out if such samples take this share of a phase that is shorter than the interval, or can have
 * moved its cores by so much. */
static const double most_blur = 0.1, most_mixing = 0.05;

/* From the H100 on, a GPU's power is a mean over a second, which on an H200 came so many seconds
 * later than its load. The energy of a phase is left out if that moves it by `most_blur`. */
static const double power_lag = 0.3;

struct sums {
    double calls, inside, spanned;
    double stretches; /* of marks that follow each other with no gap */
    struct extent extents[FIGURES];
    double blurs[FIGURES]; /* seconds, at the edges of those stretches */
    double mixing;         /* the CPU seconds that can be on the wrong side of those edges */
    double late_joules;    /* what the lag of power adds */
};

static bool follows_on(const struct group *group, size_t index)
{
    return index && index < group->count &&
           llabs(group->marks[index]->start - group->marks[index - 1]->end) <= 1;
}

static void add_edge(struct sums *sums, const struct run *run, int64_t time, bool is_marks)
{
    const struct track *cores = run_track(run, METRIC_JOB_CORES);
    int64_t interval = llround(run->interval_seconds * MICROS);
    double blur = track_blur(cores, &run->grid, time);

    for (enum figure figure = 0; figure < FIGURES; figure++)
        if (figure_kinds[figure].measure >= OF_LEVEL)
            sums->blurs[figure] +=
                fmin(track_blur(run_track(run, figure_kinds[figure].metric), &run->grid, time),
                     run->interval_seconds / 2);
    if (!is_marks || !(blur > 0))
        return;
    double before = extent_mean(
        track_extent(cores, &run->grid, (struct period){time - 3 * interval / 2, time - interval}));
    double after = extent_mean(
        track_extent(cores, &run->grid, (struct period){time + interval, time + 3 * interval / 2}));

    sums->mixing += fmax(blur * (1 - blur / run->interval_seconds) * fabs(after - before), 0);
}

static double joules_across(const struct run *run, int64_t time)
{
    struct extent before = track_extent(&run->tracks[METRIC_GPU_WATTS], &run->grid,
                                        (struct period){time - MICROS, time});

    return power_lag * fmax(extent_mean(before), 0);
}

/* Once the log of one rank has stopped, the sum over ranks is not known. */
static struct period known_part(const struct run *run, enum metric metric, struct period period)
{
    bool is_of_trees = run->tree_count && (metric == METRIC_JOB_CORES || metric == METRIC_JOB_MIB);

    return is_of_trees ? period_within(period, (struct period){INT64_MIN, run->cut_at}) : period;
}

static void add_levels(struct sums *sums, const struct run *run, struct period period)
{
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        enum metric metric = figure_kinds[figure].metric;

        if (figure_kinds[figure].measure >= OF_LEVEL)
            track_extend(run_track(run, metric), &run->grid, known_part(run, metric, period),
                         &sums->extents[figure]);
    }
}

/* Adds the marks from place `from` to place `to`, where a mark takes one place and can be cut. */
static struct sums add_up(const struct run *run, const struct group *group, double from, double to)
{
    struct sums sums = {0};
    bool is_whole = from == 0 && to == (double)group->count;
    int64_t stretch_start = 0; /* of marks that follow on each other */

    for (size_t i = (size_t)from; (double)i < to && i < group->count; i++) {
        const struct mark *mark = group->marks[i];
        double first = fmax(from - (double)i, 0), last = fmin(to - (double)i, 1);
        struct period period = period_part(
            period_within((struct period){mark->start, mark->end}, run->period), first, last);

        sums.calls +=
            mark->calls *
            (mark->calls > 1 && mark->kind == MARK_STEP && mark->end > mark->start
                 ? period_seconds(period) / period_seconds((struct period){mark->start, mark->end})
                 : last - first);
        sums.inside += mark->calls == 1 || mark->kind == MARK_STEP ? period_seconds(period)
                                                                   : mark->inside * (last - first);
        sums.spanned += period_seconds(period);
        if (sums.stretches == 0 || !follows_on(group, i)) {
            sums.stretches++;
            stretch_start = period.start;
            add_edge(&sums, run, period.start, is_whole);
            sums.late_joules +=
                joules_across(run, period.start > run->period.start ? period.start : period.end);
        }
        if ((double)i + 1 < to && follows_on(group, i + 1))
            continue;
        add_edge(&sums, run, period.end, is_whole);
        sums.late_joules -= joules_across(run, period.end);
        add_levels(&sums, run, (struct period){stretch_start, period.end});
    }
    return sums;
}

static bool is_mixed(const struct run *run, const struct sums *sums, enum figure figure)
{
    bool is_short = sums->spanned < 0.9 * run->interval_seconds * sums->stretches;

    return (is_short && sums->blurs[figure] > most_blur * sums->spanned) ||
           (figure_kinds[figure].measure == OF_INTEGRAL &&
            fabs(sums->late_joules) > most_blur * sums->extents[figure].integral) ||
           (figure == FIGURE_CORES &&
            sums->mixing > most_mixing * fmax(sums->extents[figure].integral, sums->spanned));
}

static void work_out(double figures[FIGURES], const struct run *run, const struct sums *sums,
                     bool owns_its_time)
{
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        const struct figure_kind *kind = &figure_kinds[figure];

        if (kind->measure < OF_QUANTILE)
            figures[figure] = kind->measure == OF_TIME ? sums->inside : round(sums->calls);
        else if ((kind->measure == OF_LEVEL || (kind->measure == OF_INTEGRAL && owns_its_time)) &&
                 !is_mixed(run, sums, figure))
            figures[figure] = figure_of_extent(figure, sums->extents[figure]);
        else
            figures[figure] = NAN;
        figures[figure] /= kind->is_for_each ? sums->calls : 1;
    }
}

/* Interpolated as tstat(1) does. */
static double quantile_of(const double *sorted, size_t count, double share)
{
    double place = share * (double)(count - 1);
    size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;

    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

/* Merged calls of a block, and steps that share a line, do not tell how long each took. */
static void find_quantiles(double figures[FIGURES], const struct run *run,
                           const struct group *group, size_t first, size_t end)
{
    AUTO_FREE double *seconds = memory_new(end - first + 1, sizeof *seconds);

    for (size_t i = first; i < end; i++) {
        const struct mark *mark = group->marks[i];

        if (mark->calls != 1)
            return;
        seconds[i - first] =
            period_seconds(period_within((struct period){mark->start, mark->end}, run->period));
    }
    if (first == end)
        return;
    SORT(seconds, end - first, compare_numbers);
    /* Lines that came in one read have no time between them. */
    if (group->marks[first]->kind == MARK_STEP && seconds[(end - first) / 4] == 0)
        return;
    figures[FIGURE_MEDIAN] = quantile_of(seconds, end - first, 0.5);
    figures[FIGURE_P95] = quantile_of(seconds, end - first, 0.95);
}

/* Blocks of several processes overlap, and merged ones have other work between their calls. */
static bool owns_its_time(const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if ((group->marks[i]->calls > 1 && group->marks[i]->kind != MARK_STEP) ||
            (i && group->marks[i]->start < group->marks[i - 1]->end - 1))
            return false;
    return true;
}

/* The parts of a phase tell of the noise of its means and sums. */
static void measure_parts(struct phase *phase, const struct run *run, const struct group *group,
                          bool owns)
{
    double count = (double)group->count;

    for (size_t part = 0; part < PHASE_PARTS; part++) {
        struct sums sums = add_up(run, group, count * (double)part / PHASE_PARTS,
                                  count * (double)(part + 1) / PHASE_PARTS);
        double figures[FIGURES];

        work_out(figures, run, &sums, owns);
        find_quantiles(figures, run, group, group->count * part / PHASE_PARTS,
                       group->count * (part + 1) / PHASE_PARTS);
        for (int i = 0; i < FIGURES; i++) {
            const struct figure_kind *kind = &figure_kinds[i];
            bool is_mean =
                kind->measure == OF_LEVEL && metric_kinds[kind->metric].sample == SAMPLE_MEAN;
            bool is_sum = kind->measure != OF_LEVEL && kind->measure != OF_REPEATS;

            figures[i] *= is_sum && !kind->is_for_each ? PHASE_PARTS : 1;
            phase->parts[i][part] =
                is_mean || (is_sum && group->count >= PHASE_PARTS) ? figures[i] : NAN;
        }
    }
}

static bool may_hide_a_peak(const struct run *run, const struct group *group, double mib)
{
    for (size_t i = 0; i < group->count; i++)
        if (run_possible_mib(run, (struct period){group->marks[i]->start, group->marks[i]->end},
                             mib) > 0)
            return true;
    return false;
}

/* A phase of less than a few samples may have the waits of its neighbours. */
static void measure_times(struct phase *phase, const struct run *run, const struct group *group,
                          const struct sums *sums)
{
    if (!run->tracks[METRIC_STATE_TREES].bins ||
        sums->blurs[FIGURE_CORES] > most_blur * sums->spanned)
        return;
    for (size_t i = 0; i < group->count; i++)
        run_add_times(run, (struct period){group->marks[i]->start, group->marks[i]->end},
                      &phase->times);
}

static void measure(struct phase *phase, const struct run *run, const struct group *group)
{
    struct sums sums = add_up(run, group, 0, (double)group->count);
    bool owns = owns_its_time(group);

    work_out(phase->figures, run, &sums, owns);
    find_quantiles(phase->figures, run, group, 0, group->count);
    measure_parts(phase, run, group, owns);
    if (owns)
        measure_times(phase, run, group, &sums);
    phase->may_hide_a_peak = may_hide_a_peak(run, group, phase->figures[FIGURE_PEAK]);
    if (phase->may_hide_a_peak)
        phase->figures[FIGURE_PEAK] = NAN;
    for (size_t i = 0; i < FIGURES; i++) {
        double missing = sums.spanned - sums.extents[i].covered;

        if (figure_kinds[i].is_for_each && phase->figures[FIGURE_COUNT] < 2)
            phase->figures[i] = NAN;
        /* A log begins and ends within an interval of the run. */
        phase->coverage[i] = figure_kinds[i].measure < OF_LEVEL || isnan(phase->figures[i]) ||
                                     missing <= run->interval_seconds
                                 ? 1
                                 : 1 - missing / sums.spanned;
    }
}

static void measure_whole(struct phase *phase, const struct run *run)
{
    const struct mark whole = {.start = run->period.start, .end = run->period.end, .calls = 1};

    *phase = (struct phase){.source = "run", .name = "all"};
    measure(phase, run, &(struct group){(const struct mark *[]){&whole}, 1});
    if (run->tree_count) {
        phase->figures[FIGURE_CORES] = run_figure(run, FIGURE_CORES);
        phase->figures[FIGURE_PEAK] = run_figure(run, FIGURE_PEAK);
        phase->may_hide_a_peak = false;
    }
    phase->doubt_mib = run_peak_doubt(run);
    for (enum figure figure = 0; figure < FIGURES; figure++)
        if (figure_kinds[figure].measure >= OF_LEVEL && !isnan(phase->figures[figure]))
            phase->coverage[figure] = run_coverage(run, figure);
}

const struct phase *phases_find_steps(const struct phases *phases)
{
    const struct phase *most = NULL;

    FOR_EACH (phase, phases->all, phases->count)
        if (strcmp(phase->source, mark_kind_names[MARK_STEP]) == 0 &&
            (!most || phase->figures[FIGURE_COUNT] > most->figures[FIGURE_COUNT]))
            most = phase;
    return most;
}

static void measure_work(struct phase *steps, double work)
{
    if (!steps || !(work > 0) || !(steps->figures[FIGURE_TOTAL] > 0))
        return;
    steps->figures[FIGURE_WORK] =
        work * steps->figures[FIGURE_COUNT] / steps->figures[FIGURE_TOTAL];
    for (int part = 0; part < PHASE_PARTS; part++)
        steps->parts[FIGURE_WORK][part] = work / steps->parts[FIGURE_EACH][part];
}

void phases_measure(struct phases *phases, const struct run *run)
{
    const struct marks *marks = run->marks;
    AUTO_FREE struct group *groups =
        memory_new(marks->names.count * MARK_KINDS + 1, sizeof *groups);

    double doubt_mib = run_memory_doubt(run);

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
        phase->doubt_mib = doubt_mib;
        measure(phase, run, group);
        free(group->marks);
        group->count = 0;
    }
    measure_work((struct phase *)phases_find_steps(phases), facts_number(run->facts, "work"));
}

static bool is_known(const struct phases *phases, enum figure figure)
{
    for (size_t row = 0; row < phases->count; row++)
        if (!isnan(phases->all[row].figures[figure == FIGURE_COUNT ? FIGURE_EACH : figure]))
            return true;
    return false;
}

void phases_tabulate(const struct phases *phases, struct table *table)
{
    int count = is_known(phases, FIGURE_WORK) ? FIGURES : FIGURE_WORK;

    table_add_columns(table, "source");
    for (int i = 0; i < count; i++)
        table_add_columns(table, figure_kinds[i].column);
    table_add_columns(table, "covered_pct name");
    for (size_t row = 0; row < phases->count; row++) {
        double coverage = 1;

        table_add_text(table, phases->all[row].source);
        for (int i = 0; i < count; i++) {
            table_add_number(table, phases->all[row].figures[i], 5);
            coverage = fmin(coverage, phases->all[row].coverage[i]);
        }
        table_add_number(table, round(100 * coverage), 3);
        table_add_text(table, phases->all[row].name);
    }
}

char *phase_label(const struct phase *phase)
{
    if (strcmp(phase->source, "run") == 0)
        return memory_format("whole run");
    if (strcmp(phase->source, "rank") == 0)
        return memory_format("rank %s", phase->name);
    return strcmp(phase->source, "phase") == 0
               ? memory_format("%s", phase->name)
               : memory_format("%s: %s", phase->source, phase->name);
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

static struct phrase describe_figure(const struct phase *phase, enum figure figure)
{
    if (figure == FIGURE_PEAK && phase->may_hide_a_peak)
        return (struct phrase){.text = "unknown"};
    struct phrase phrase = humanize_column(figure_kinds[figure].column, phase->figures[figure]);
    size_t length = strlen(phrase.text);

    if (phase->coverage[figure] < WELL_COVERED)
        snprintf(phrase.text + length, sizeof phrase.text - length, " (%.4s sampled)",
                 humanize_share(phase->coverage[figure]).text);
    return phrase;
}

void phases_describe(const struct phases *phases, struct table *table, size_t most, bool narrow)
{
    /* A terminal has no room for the last two. */
    static const enum figure order[FIGURES] = {FIGURE_COUNT,  FIGURE_TOTAL,    FIGURE_EACH,
                                               FIGURE_WORK,   FIGURE_MEDIAN,   FIGURE_P95,
                                               FIGURE_CORES,  FIGURE_PEAK,     FIGURE_GPU_UTIL,
                                               FIGURE_ENERGY, FIGURE_GPU_PEAK, FIGURE_ENERGY_EACH};
    AUTO_FREE bool *chosen = choose_longest(phases, most);
    enum figure shown[FIGURES];
    size_t count = 0, candidates = narrow ? FIGURES - 2 : FIGURES,
           room = narrow ? NARROW_FIGURES : FIGURES;

    table_add_column(table, "phase");
    for (size_t i = 0; i < candidates && count < room; i++)
        if (is_known(phases, order[i]))
            table_add_column(table, figure_kinds[shown[count++] = order[i]].title);
    for (size_t i = 1; i <= phases->count; i++) {
        const struct phase *phase = &phases->all[i % phases->count];

        if (i < phases->count && !chosen[i])
            continue;
        AUTO_FREE char *label = phase_label(phase);

        if (narrow)
            humanize_shorten(label, count < NARROW_FIGURES ? NARROW_LABEL : NARROWEST_LABEL);
        table_add_text(table, label);
        for (size_t at = 0; at < count; at++)
            humanize_add(table, describe_figure(phase, shown[at]));
    }
}
