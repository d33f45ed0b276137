#include "analysis/comparison.h"

#include "analysis/fit.h"
#include "analysis/humanize.h"
#include "base/memory.h"

/* Student's t for 99.9%, both sides, at PHASE_PARTS - 1 degrees of freedom. So strict, because a
 * comparison has dozens of rows. */
static const double confidence = 5.41;

/* Less than the first share is no change. Two runs of one program also differ in ways that the
 * scatter within them does not show, such as where their memory lies or how fast the machine is
 * that day. So a figure must move by the second share, or by the third if it is measured once. So
 * much is never called the same. */
static const double least_change = 0.02, sure_change = 0.08, large_change = 0.1;

/* A time that is measured only a few times must also move by this share of the run, or double and
 * move by so many seconds. */
static const double least_share_of_run = 0.03, least_seconds = 0.25;

static const char *const verdicts[] = {"same", "unsure", "higher", "lower", "alone"};

/* Parts are compared in pairs, so that a course which both runs take is not mistaken for noise. */
static double noise_of(const double *before, const double *after)
{
    struct fit fit = {0};

    for (int part = 0; part < PHASE_PARTS; part++)
        fit_add(&fit, part, after[part] - before[part]);
    return isnan(fit.y) ? NAN : confidence * fit_deviation(&fit) / sqrt(PHASE_PARTS);
}

static bool is_slight_time(const struct difference *difference, double count, double run_seconds)
{
    const struct figure_kind *kind = &figure_kinds[difference->figure];
    double seconds = fabs(difference->after - difference->before) * (kind->is_for_each ? count : 1);
    bool doubles = difference->change >= 1 || difference->change <= -0.5;

    return (kind->measure == OF_TIME || kind->measure == OF_QUANTILE) &&
           seconds < least_share_of_run * run_seconds && !(doubles && seconds >= least_seconds);
}

static enum verdict verdict_on(const struct difference *difference, double noise, bool is_slight)
{
    double size = fabs(difference->after - difference->before);

    if (isnan(size))
        return VERDICT_ALONE;
    if (difference->figure != FIGURE_COUNT) {
        bool is_large = size >= large_change * difference->before;

        if (size <=
            fmax(figure_kinds[difference->figure].resolution, least_change * difference->before))
            return VERDICT_SAME;
        if (size <= noise)
            return is_large ? VERDICT_UNSURE : VERDICT_SAME;
        if (isnan(noise) ? !is_large || is_slight : size < sure_change * difference->before)
            return VERDICT_UNSURE;
    }
    return size == 0                                ? VERDICT_SAME
           : difference->after > difference->before ? VERDICT_HIGHER
                                                    : VERDICT_LOWER;
}

static void compare_phase(struct comparison *comparison, const struct phase *before,
                          const struct phase *after)
{
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        struct difference difference = {
            .phase = before ? before : after,
            .figure = figure,
            .before = before ? before->figures[figure] : NAN,
            .after = after ? after->figures[figure] : NAN,
        };
        double noise =
            before && after ? noise_of(before->parts[figure], after->parts[figure]) : NAN;

        if (figure == FIGURE_PEAK && before && after && before->doubt_mib + after->doubt_mib > 0)
            noise = before->doubt_mib + after->doubt_mib;
        if (isnan(fmax(difference.before, difference.after)) ||
            (!(before && after) && figure != FIGURE_TOTAL) ||
            (figure == FIGURE_COUNT && fmax(difference.before, difference.after) == 1))
            continue;
        difference.change =
            difference.after == difference.before ? 0 : difference.after / difference.before - 1;
        difference.noise = noise / difference.before;
        difference.verdict =
            verdict_on(&difference, noise,
                       is_slight_time(&difference, before ? before->figures[FIGURE_COUNT] : 1,
                                      comparison->before.all->figures[FIGURE_TOTAL]));
        *APPEND(comparison->differences, comparison->count) = difference;
    }
}

/* Numbers the phases of both runs by their source and name, those of the earlier as they stand. */
static size_t number_of(struct names *numbers, const struct phase *phase)
{
    AUTO_FREE char *key = memory_format("%s %s", phase->source, phase->name);

    return names_number_of_string(numbers, key);
}

static void compare_phases(struct comparison *comparison)
{
    const struct phases *before = &comparison->before, *after = &comparison->after;
    AUTO_FREE const struct phase **later =
        memory_new(before->count + after->count, sizeof(struct phase *));
    struct names numbers = {0};

    for (size_t i = 0; i < before->count; i++)
        number_of(&numbers, &before->all[i]);
    for (size_t i = 0; i < after->count; i++)
        later[number_of(&numbers, &after->all[i])] = &after->all[i];
    for (size_t i = 0; i < numbers.count; i++)
        compare_phase(comparison, i < before->count ? &before->all[i] : NULL, later[i]);
    names_free(&numbers);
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

/* The job's own cores and memory are not to be held against a whole machine's. */
static void forget_usage(struct phases *phases)
{
    for (size_t i = 0; i < phases->count; i++)
        phases->all[i].figures[FIGURE_CORES] = phases->all[i].figures[FIGURE_PEAK] = NAN;
}

void comparison_make(struct comparison *comparison, const struct run *before,
                     const struct run *after)
{
    *comparison = (struct comparison){0};
    comparison->has_failed =
        facts_tell_of_failure(after->facts) && !facts_tell_of_failure(before->facts);
    phases_measure(&comparison->before, before);
    phases_measure(&comparison->after, after);
    if (!before->tree_count != !after->tree_count)
        forget_usage(before->tree_count ? &comparison->after : &comparison->before);
    compare_phases(comparison);
    compare_facts(comparison, before->facts, after->facts);
}

void comparison_tabulate(const struct comparison *comparison, struct table *table)
{
    table_add_columns(table, "source column before after change_pct noise_pct verdict name");
    for (size_t i = 0; i < comparison->count; i++) {
        const struct difference *difference = &comparison->differences[i];

        table_add_text(table, difference->phase->source);
        table_add_text(table, figure_kinds[difference->figure].column);
        table_add_number(table, difference->before, 5);
        table_add_number(table, difference->after, 5);
        table_add_number(table, 100 * difference->change, 3);
        table_add_number(table, 100 * difference->noise, 2);
        table_add_text(table, verdicts[difference->verdict]);
        table_add_text(table, difference->phase->name);
    }
    for (size_t i = 0; i < comparison->fact_count; i++) {
        AUTO_FREE char *change =
            memory_format("%s -> %s", comparison->facts[i].before, comparison->facts[i].after);

        table_add_text(table, "fact");
        table_add_text(table, comparison->facts[i].field);
        for (int number = 0; number < 4; number++)
            table_add_number(table, NAN, 1);
        table_add_text(table, "changed");
        table_add_text(table, change);
    }
}

static void add_percentage(struct table *table, const char *sign, double share)
{
    AUTO_FREE char *text = memory_format("%s%.*f%%", sign, fabs(share) < 0.0995, 100 * fabs(share));

    table_add_figure(table, isfinite(share) ? text : "-");
}

void comparison_describe(const struct comparison *comparison, struct table *table, size_t most)
{
    const struct phase *last = NULL;

    table_add_columns(table, "phase figure before after change noise verdict");
    for (size_t i = 0; i < comparison->count && table_row_count(table) < most; i++) {
        const struct difference *difference = &comparison->differences[i];
        const struct figure_kind *kind = &figure_kinds[difference->figure];

        if (comparison->count > most && difference->verdict == VERDICT_SAME && i)
            continue;
        AUTO_FREE char *label = phase_label(difference->phase);

        table_add_text(table, difference->phase == last ? "" : label);
        table_add_text(table, kind->title);
        table_add_figure(table, humanize_column(kind->column, difference->before).text);
        table_add_figure(table, humanize_column(kind->column, difference->after).text);
        /* From next to nothing to next to nothing is no +300%. */
        add_percentage(table, difference->change < 0 ? "-" : "+",
                       difference->verdict == VERDICT_SAME &&
                               fabs(difference->change) >= large_change
                           ? NAN
                           : difference->change);
        add_percentage(table, "±", difference->noise);
        table_add_text(table, verdicts[difference->verdict]);
        last = difference->phase;
    }
}

void comparison_write(const struct comparison *comparison, struct output *output, size_t most)
{
    struct table table = {0};

    for (size_t i = 0; i < comparison->fact_count; i++) {
        output_format(output, "Changed %s\n", comparison->facts[i].field);
        humanize_paragraph(output, "  before  ", "%s", comparison->facts[i].before);
        humanize_paragraph(output, "  after   ", "%s", comparison->facts[i].after);
    }
    output_text(output, text_of(comparison->fact_count ? "\n" : ""));
    comparison_describe(comparison, &table, most);
    table_write(&table, output, TABLE_TEXT);
    if (table_row_count(&table) < comparison->count)
        output_format(output, "and %zu more rows\n", comparison->count - table_row_count(&table));
    table_free(&table);
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->fact_count; i++) {
        free(comparison->facts[i].before);
        free(comparison->facts[i].after);
    }
    free(comparison->facts);
    free(comparison->differences);
    free(comparison->before.all);
    free(comparison->after.all);
}
