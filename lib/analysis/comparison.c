#include "analysis/comparison.h"

#include "base/memory.h"

const struct figure_kind last_value_kind = {"last", .title = "last value"};

/* Two runs of one program differ in ways that the scatter within them does not show. So a time must
 * change by the first share, and by the second more if it hangs on the speed of the CPUs, which on
 * a shared machine changes from minute to minute. Memory must change by the third. */
static const double least_share = 0.08, share_for_speed = 0.42, share_for_memory = 0.2;

/* Runs that are steady show that the machine is: its speed is trusted to so many times their noise.
 */
static const double speed_for_noise = 8;

/* A time must also move by so many seconds in all, and by this share of the run unless it doubles.
 * Memory must move by so many MiB. */
static const double least_seconds = 0.25, least_share_of_run = 0.03, least_mib = 16;

/* A phase or a metric, in the runs of both sides. */
struct row {
    const char *source, *name;
    const void **items; /* of each run, those before first; NULL where it has none */
};

struct rows {
    struct row *all;
    struct names keys;
};

static void add_item(struct rows *rows, const struct comparison *comparison, size_t run,
                     struct row row, const void *item)
{
    AUTO_FREE char *key = memory_format("%s %s", row.source, row.name);
    size_t count = rows->keys.count, number = names_number_of_string(&rows->keys, key);

    if (number == count) {
        row.items =
            memory_new(comparison->before.count + comparison->after.count, sizeof *row.items);
        *APPEND(rows->all, count) = row;
    }
    rows->all[number].items[run] = item;
}

static const struct trial *run_at(const struct comparison *comparison, size_t run)
{
    size_t first_after = comparison->before.count;

    return run < first_after ? comparison->before.runs[run]
                             : comparison->after.runs[run - first_after];
}

static bool is_timing(const struct figure_kind *kind)
{
    return kind->measure != OF_REPEATS && kind != &figure_kinds[FIGURE_PEAK] &&
           kind != &figure_kinds[FIGURE_GPU_PEAK];
}

/* Beyond the wait for a core, which falls on some phases more than on others, a neighbour takes
 * caches and the core's other thread. That can halve the speed. */
static bool neighbours_explain(const struct comparison *comparison,
                               const struct difference *difference)
{
    double slowed = comparison->after.slowed - comparison->before.slowed;
    double ratio = difference->after / difference->before;
    bool falls_if_slowed =
        difference->kind->measure == OF_LEVEL || difference->kind->measure == OF_RATE;

    ratio = falls_if_slowed == (slowed > 0) ? 1 / ratio : ratio;
    return is_timing(difference->kind) && fabs(slowed) >= NOTABLY_SLOWED && ratio > 1 &&
           ratio < 2 / (1 - fmin(1.5 * fabs(slowed), 0.99));
}

static void add_difference(struct comparison *comparison, const struct row *row,
                           const struct figure_kind *kind, const struct evidence *evidence)
{
    struct difference *difference = APPEND(comparison->differences, comparison->count);
    double before = fit_mean(&evidence->before.fit), after = fit_mean(&evidence->after.fit);

    *difference = (struct difference){row->source,
                                      row->name,
                                      kind,
                                      before,
                                      after,
                                      after == before ? 0 : (after - before) / fabs(before),
                                      evidence_noise(evidence) / fabs(before),
                                      evidence_verdict(evidence)};
    if ((difference->verdict == VERDICT_HIGHER || difference->verdict == VERDICT_LOWER) &&
        neighbours_explain(comparison, difference))
        difference->verdict = VERDICT_UNSURE;
}

/* How much a time that is for each of `count` repeats must move. */
static double slight_time(const struct comparison *comparison, const struct evidence *evidence,
                          double count)
{
    double run_seconds = comparison->before.runs[0]->phases.all->figures[FIGURE_TOTAL];
    double shorter = fmin(fit_mean(&evidence->before.fit), fit_mean(&evidence->after.fit));

    return fmax(least_seconds / count, fmin(least_share_of_run * run_seconds / count, shorter));
}

/* From the first run of each side. */
static void weigh_figure(struct evidence *evidence, const struct comparison *comparison,
                         enum figure figure, const struct phase *before, const struct phase *after)
{
    const struct figure_kind *kind = &figure_kinds[figure];
    double cores = fmax(before->figures[FIGURE_CORES], after->figures[FIGURE_CORES]);

    cores = isnan(cores) ? comparison->before.runs[0]->phases.all->figures[FIGURE_CORES] : cores;
    evidence->noise_within = noise_of_parts(before->parts[figure], after->parts[figure]);
    double unsteady = fmin(share_for_speed * fmin(fmax(cores, 0), 1),
                           speed_for_noise * evidence->noise_within / before->figures[figure]);

    evidence->least_share = is_timing(kind) ? least_share + unsteady : share_for_memory;
    if (figure == FIGURE_PEAK && before->doubt_mib + after->doubt_mib > 0)
        evidence->noise_within = before->doubt_mib + after->doubt_mib;
    if (kind->measure == OF_TIME || kind->measure == OF_QUANTILE)
        evidence->slight = slight_time(comparison, evidence,
                                       kind->is_for_each ? before->figures[FIGURE_COUNT] : 1);
    else
        evidence->slight =
            text_ends(text_of(kind->column), "_mib") ? least_mib : 3 * kind->resolution;
}

static void compare_phase(struct comparison *comparison, const struct row *row)
{
    size_t first_after = comparison->before.count, count = first_after + comparison->after.count;
    const struct phase *firsts[2] = {0};

    for (size_t run = count; run-- > 0;)
        firsts[run >= first_after] = row->items[run] ? row->items[run] : firsts[run >= first_after];
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        struct evidence evidence = {.noise_within = NAN,
                                    .trivial = figure_kinds[figure].resolution,
                                    .is_exact = figure == FIGURE_COUNT};
        bool is_usage = figure == FIGURE_CORES || figure == FIGURE_PEAK;
        bool has_trees =
            comparison->before.runs[0]->has_trees || comparison->after.runs[0]->has_trees;

        /* The job's own cores and memory are not to be held against a whole machine's. */
        for (size_t run = 0; run < count; run++)
            if (row->items[run] && (!is_usage || run_at(comparison, run)->has_trees == has_trees))
                sample_of_runs_add(run < first_after ? &evidence.before : &evidence.after,
                                   ((const struct phase *)row->items[run])->figures[figure]);
        if (evidence.before.fit.count + evidence.after.fit.count == 0 ||
            (!(firsts[0] && firsts[1]) && figure != FIGURE_TOTAL) ||
            (figure == FIGURE_COUNT && fmax(evidence.before.most, evidence.after.most) == 1))
            continue;
        if (firsts[0] && firsts[1])
            weigh_figure(&evidence, comparison, figure, firsts[0], firsts[1]);
        add_difference(comparison, row, &figure_kinds[figure], &evidence);
    }
}

/* With no scatter known, a loss of two single runs may differ by any chance. A side has no value if
 * any of its runs ended in NaN. */
static void compare_metric(struct comparison *comparison, const struct row *row)
{
    size_t first_after = comparison->before.count;
    const struct output_metric *before = row->items[0], *after = row->items[first_after];
    struct evidence evidence = {.noise_within = before && after
                                                    ? noise_of_values(output_metric_scatter(before),
                                                                      output_metric_scatter(after))
                                                    : NAN};

    evidence.least_share = isnan(evidence.noise_within) ? INFINITY : least_share + share_for_speed;
    for (size_t run = 0; run < first_after + comparison->after.count; run++)
        if (row->items[run])
            sample_of_runs_add(run < first_after ? &evidence.before : &evidence.after,
                               output_metric_last(row->items[run]));
    for (size_t run = 0; run < first_after + comparison->after.count; run++)
        if (row->items[run] && isnan(output_metric_last(row->items[run])))
            *(run < first_after ? &evidence.before : &evidence.after) = (struct sample_of_runs){0};
    add_difference(comparison, row, &last_value_kind, &evidence);
}

static void rows_free(struct rows *rows)
{
    FOR_EACH (row, rows->all, rows->keys.count)
        free((void *)row->items);
    free(rows->all);
    names_free(&rows->keys);
}

static void compare_rows(struct comparison *comparison)
{
    struct rows phases = {0}, metrics = {0};

    for (size_t run = 0; run < comparison->before.count + comparison->after.count; run++) {
        const struct trial *trial = run_at(comparison, run);

        FOR_EACH (phase, trial->phases.all, trial->phases.count)
            add_item(&phases, comparison, run, (struct row){phase->source, .name = phase->name},
                     phase);
        for (size_t i = 0; i < trial->metrics.names.count; i++)
            add_item(&metrics, comparison, run,
                     (struct row){"metric", .name = trial->metrics.names.texts[i].at},
                     &trial->metrics.all[i]);
    }
    FOR_EACH (row, phases.all, phases.keys.count)
        compare_phase(comparison, row);
    FOR_EACH (row, metrics.all, metrics.keys.count)
        compare_metric(comparison, row);
    rows_free(&phases);
    rows_free(&metrics);
}

/* Keeps one word of what is the same on each side, which is most often the option's name. */
static void compare_fact(struct comparison *comparison, const char *field, const char *before,
                         const char *after)
{
    size_t head = 0, kept = 0, lengths[] = {strlen(before), strlen(after)}, tail = 0;

    if (strcmp(before, after) == 0)
        return;
    for (size_t i = 0; before[i] == after[i]; i++) {
        kept = before[i] == ' ' ? head : kept;
        head = before[i] == ' ' ? i + 1 : head;
    }
    for (size_t i = 1; head + i <= lengths[0] && head + i <= lengths[1] &&
                       before[lengths[0] - i] == after[lengths[1] - i];
         i++)
        tail = before[lengths[0] - i] == ' ' ? i : tail;
    *APPEND(comparison->facts, comparison->fact_count) = (struct changed_fact){
        field,
        memory_format("%s%.*s%s", kept ? "... " : "", (int)(lengths[0] - tail - kept),
                      before + kept, tail ? " ..." : ""),
        memory_format("%s%.*s%s", kept ? "... " : "", (int)(lengths[1] - tail - kept), after + kept,
                      tail ? " ..." : ""),
    };
}

static void compare_facts(struct comparison *comparison, const struct facts *before,
                          const struct facts *after)
{
    bool has_commands = facts_text(before, "command") && facts_text(after, "command");
    const char *const fields[] = {has_commands ? "command" : "arguments",
                                  "status",
                                  "ranks",
                                  "threads",
                                  "host",
                                  "cpu_model",
                                  "cpus",
                                  "visible_gpus",
                                  "kernel"};

    for (size_t i = 0; i < COUNT(fields); i++)
        if (facts_text(before, fields[i]) && facts_text(after, fields[i]))
            compare_fact(comparison, fields[i], facts_text(before, fields[i]),
                         facts_text(after, fields[i]));
}

static struct side side_of(const struct trials *trials)
{
    struct side side = {0};
    bool any_is_whole = false;

    FOR_EACH (trial, trials->all, trials->count)
        any_is_whole |= trial_is_whole(trial);
    FOR_EACH (trial, trials->all, trials->count) {
        if (any_is_whole && !trial_is_whole(trial))
            continue;
        *APPEND(side.runs, side.count) = trial;
        side.slowed += trial->slowed;
        side.is_mixed |=
            facts_text(&trial->facts, "command") &&
            !facts_is(&side.runs[0]->facts, "command", facts_text(&trial->facts, "command"));
    }
    side.left_out = trials->count - side.count;
    side.slowed /= (double)side.count;
    return side;
}

static bool has_failure(const struct trials *trials)
{
    FOR_EACH (trial, trials->all, trials->count)
        if (facts_tell_of_failure(&trial->facts))
            return true;
    return false;
}

void comparison_make(struct comparison *comparison, const struct trials *before,
                     const struct trials *after)
{
    *comparison = (struct comparison){side_of(before), side_of(after),
                                      .has_failed = has_failure(after) && !has_failure(before)};
    compare_rows(comparison);
    if (comparison->before.count && comparison->after.count)
        compare_facts(comparison, &comparison->before.runs[0]->facts,
                      &comparison->after.runs[0]->facts);
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->fact_count; i++) {
        free(comparison->facts[i].before);
        free(comparison->facts[i].after);
    }
    free(comparison->facts);
    free(comparison->differences);
    free(comparison->before.runs);
    free(comparison->after.runs);
}
