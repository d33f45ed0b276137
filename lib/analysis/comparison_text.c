#include "analysis/comparison_text.h"

#include <stdio.h>

#include "base/memory.h"

static const char *const verdicts[] = {"same", "unsure", "higher", "lower", "alone"};

char *difference_label(const struct difference *difference)
{
    return phase_label(&(struct phase){difference->source, .name = difference->name});
}

struct phrase difference_value(const struct difference *difference, double value)
{
    return difference->kind == &last_value_kind ? humanize_metric(value)
                                                : humanize_column(difference->kind->column, value);
}

static bool is_change(const struct difference *difference)
{
    return difference->verdict == VERDICT_HIGHER || difference->verdict == VERDICT_LOWER;
}

static void tell_time(char **sentence, const struct difference *time)
{
    double ratio = time->after / time->before;
    struct phrase share = humanize_share(fabs(time->change));

    if (time->verdict == VERDICT_SAME && time->noise >= 0.1)
        memory_append(sentence, " ", "took the same time, within a noise of %s",
                      humanize_share(time->noise).text);
    else if (time->verdict == VERDICT_SAME)
        memory_append(sentence, " ", "took the same time");
    else if (ratio >= 2)
        memory_append(sentence, " ", "took %s times as long", humanize_number(ratio).text);
    else
        memory_append(sentence, " ", "took %s %s", share.text, ratio > 1 ? "longer" : "less time");
    memory_append(sentence, " ", "(%s against %s)", humanize_seconds(time->after).text,
                  humanize_seconds(time->before).text);
    if (time->verdict == VERDICT_UNSURE)
        memory_append(sentence, ", ", "which may be noise");
}

static void tell_resources(char **sentence, const struct comparison *comparison)
{
    const struct trial *before = comparison->before.runs[0], *after = comparison->after.runs[0];
    const struct {
        const char *what;
        double before, after;
    } counts[] = {{"ranks", before->ranks, after->ranks},
                  {"threads", facts_number(&before->facts, "threads"),
                   facts_number(&after->facts, "threads")},
                  {"cores", before->cores, after->cores},
                  {"GPUs", before->gpus, after->gpus}};
    AUTO_FREE char *changes = NULL;

    FOR_EACH (count, &*counts, COUNT(counts))
        if (count->before < count->after || count->before > count->after)
            memory_append(&changes, " and ", "%g %.*s in place of %g", count->after,
                          (int)strlen(count->what) - (count->after == 1), count->what,
                          count->before);
    if (changes)
        memory_append(sentence, ", ", "with %s", changes);
}

/* A change of the whole run is told first, and one of a metric last. */
static double weight_of(const struct difference *difference)
{
    return atan(fabs(difference->change)) + (strcmp(difference->source, "run") == 0 ? 4
                                             : difference->kind == &last_value_kind ? 0
                                                                                    : 2);
}

char *comparison_sum_up(const struct comparison *comparison)
{
    const struct difference *time = comparison->differences, *other = NULL;
    size_t after = comparison->after.count;
    char *sentence =
        after > 1 ? memory_format("The %zu later runs", after) : memory_format("The later run");

    FOR_EACH (difference, comparison->differences, comparison->count)
        if (is_change(difference) && (!other || weight_of(difference) > weight_of(other)))
            other = difference;
    if (facts_tell_of_failure(&comparison->after.runs[0]->facts))
        memory_append(&sentence, " ", "failed, and");
    tell_time(&sentence, time);
    tell_resources(&sentence, comparison);
    if (other && !is_change(time)) {
        AUTO_FREE char *label = difference_label(other);

        memory_append(&sentence, "; ", "%s (%s) went from %s to %s", other->kind->title, label,
                      difference_value(other, other->before).text,
                      difference_value(other, other->after).text);
    } else if (!other) {
        memory_append(&sentence, "; ", "no figure has surely changed");
    }
    memory_append(&sentence, "", ".");
    return sentence;
}

char *comparison_qualify(const struct comparison *comparison)
{
    char *text = comparison->before.count + comparison->after.count > 2
                     ? memory_format("Figures are means of %zu earlier and %zu later runs.",
                                     comparison->before.count, comparison->after.count)
                     : NULL;

    for (int is_after = false; is_after <= true; is_after++) {
        const struct side *side = is_after ? &comparison->after : &comparison->before;
        const char *which = is_after ? "later" : "earlier";

        if (side->slowed >= NOTABLY_SLOWED)
            memory_append(
                &text, " ",
                "Neighbours slowed the %s run%s: for %s of the time they had the job's cores.",
                which, side->count > 1 ? "s" : "", humanize_share(side->slowed).text);
        if (side->is_mixed)
            memory_append(&text, " ",
                          "The commands of the %s runs differ, yet they count as repeats.", which);
        if (side->left_out)
            memory_append(&text, " ", "Of the %s runs, %zu did not finish well and %s left out.",
                          which, side->left_out, side->left_out > 1 ? "are" : "is");
    }
    return text;
}

void comparison_write_opening(const struct comparison *comparison, struct output *output)
{
    AUTO_FREE char *sentence = comparison_sum_up(comparison),
                   *more = comparison_qualify(comparison);

    humanize_paragraph(output, "", "%s", sentence);
    if (more)
        humanize_paragraph(output, "", "%s", more);
    output_text(output, text_of("\n"));
}

static void add_fact(struct table *table, const char *field, const char *before, const char *after)
{
    AUTO_FREE char *change = memory_format("%s -> %s", before, after);

    table_add_text(table, "fact");
    table_add_text(table, field);
    for (int number = 0; number < 4; number++)
        table_add_number(table, NAN, 1);
    table_add_text(table, "changed");
    table_add_text(table, change);
}

void comparison_tabulate(const struct comparison *comparison, struct table *table)
{
    table_add_columns(table, "source column before after change_pct noise_pct verdict name");
    for (size_t i = 0; i < comparison->count; i++) {
        const struct difference *difference = &comparison->differences[i];

        table_add_text(table, difference->source);
        table_add_text(table, difference->kind->column);
        table_add_number(table, difference->before, 5);
        table_add_number(table, difference->after, 5);
        table_add_number(table, 100 * difference->change, 3);
        table_add_number(table, 100 * difference->noise, 2);
        table_add_text(table, verdicts[difference->verdict]);
        table_add_text(table, difference->name);
    }
    FOR_EACH (fact, comparison->facts, comparison->fact_count)
        add_fact(table, fact->field, fact->before, fact->after);
    if (fmax(comparison->before.slowed, comparison->after.slowed) >= NOTABLY_SLOWED)
        add_fact(table, "slowed_by_neighbours", humanize_share(comparison->before.slowed).text,
                 humanize_share(comparison->after.slowed).text);
}

static void add_percentage(struct table *table, const char *sign, double share)
{
    struct phrase phrase = {"-", 100 * share, "%"};

    if (isfinite(share))
        snprintf(phrase.text, sizeof phrase.text, "%s%.*f%%", sign, fabs(share) < 0.0995,
                 fmin(100 * fabs(share), 1e30));
    humanize_add(table, phrase);
}

void comparison_describe(const struct comparison *comparison, struct table *table, size_t most)
{
    const struct difference *last = NULL;

    size_t changes = 0;

    FOR_EACH (difference, comparison->differences, comparison->count)
        changes += is_change(difference);
    table_add_columns(table, "phase figure before after change noise verdict");
    for (size_t i = 0; i < comparison->count && table_row_count(table) < most; i++) {
        const struct difference *difference = &comparison->differences[i];
        const struct figure_kind *kind = difference->kind;

        if (comparison->count > most && i &&
            (difference->verdict == VERDICT_SAME ||
             (!is_change(difference) && table_row_count(table) + changes >= most)))
            continue;
        AUTO_FREE char *label = difference_label(difference);

        changes -= is_change(difference);
        table_add_text(table,
                       last && last->name == difference->name && last->source == difference->source
                           ? ""
                           : label);
        table_add_text(table, kind->title);
        humanize_add(table, difference_value(difference, difference->before));
        humanize_add(table, difference_value(difference, difference->after));
        /* From next to nothing to next to nothing is no +300%. */
        add_percentage(table, difference->change < 0 ? "-" : "+",
                       difference->verdict == VERDICT_SAME && fabs(difference->change) >= 0.1
                           ? NAN
                           : difference->change);
        add_percentage(table, "±", difference->noise);
        table_add_text(table, verdicts[difference->verdict]);
        last = difference;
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
