#include "analysis/limits.h"

#include <stdlib.h>

#include "analysis/comparison_text.h"
#include "base/command.h"
#include "base/memory.h"
#include "base/message.h"

struct limit limit_of_option(const char *text)
{
    const char *sign = text + strlen(text);
    char *known = NULL, *end = NULL;

    while (sign > text && *sign != '<' && *sign != '>')
        sign--;
    const char *colon = memrchr(text, ':', (size_t)(sign - text));
    struct text column = text_trim(text_between(colon ? colon + 1 : text, sign));
    struct limit limit = {
        .text = text, .phase = text_between(text, colon ? colon : text), .below = *sign == '<'};

    if (sign > text)
        limit.bound = strtod(sign + 1, &end);
    limit.relative = end && *end == '%';
    limit.kind = text_is(column, last_value_kind.column) ? &last_value_kind : NULL;
    FOR_EACH (kind, &*figure_kinds, FIGURES)
        limit.kind = text_is(column, kind->column) ? kind : limit.kind;
    if (end && end > sign + 1 && !end[limit.relative] && limit.kind && isfinite(limit.bound))
        return limit;
    for (int i = 0; i < FIGURES; i++)
        memory_append(&known, " ", "%s", figure_kinds[i].column);
    command_misuse(
        "--fail-if takes [PHASE:]COLUMN, > or <, and a change, as in 'each_s>5%%', not '%s'; the columns are %s last",
        text, known);
}

/* With no phase named, a figure is the whole run's, or if that has none, that of any step. */
static bool applies(const struct limit *limit, const struct difference *difference)
{
    bool of_repeats = limit->kind->measure == OF_REPEATS || limit->kind->is_for_each;

    return difference->kind == limit->kind && difference->verdict != VERDICT_ALONE &&
           (limit->phase.length ? text_is(limit->phase, difference->name)
                                : of_repeats || !strcmp(difference->source, "run"));
}

static bool passes(const struct limit *limit, const struct difference *difference)
{
    double change =
        limit->relative ? 100 * difference->change : difference->after - difference->before;

    return difference->verdict != VERDICT_SAME &&
           (limit->below ? change < limit->bound : change > limit->bound);
}

static int judge(const struct comparison *comparison, const struct limit *limit)
{
    int status = EXIT_FAILURE;

    for (size_t i = 0; i < comparison->count; i++) {
        const struct difference *difference = &comparison->differences[i];

        if (!applies(limit, difference))
            continue;
        status = status == EXIT_FAILURE ? EXIT_SUCCESS : status;
        if (passes(limit, difference)) {
            AUTO_FREE char *label = difference_label(difference);

            report("%s: %s went from %s to %s", limit->text, label,
                   difference_value(difference, difference->before).text,
                   difference_value(difference, difference->after).text);
            status = EXIT_FOUND;
        }
    }
    if (status == EXIT_FAILURE)
        report("%s: the two runs do not both have that figure", limit->text);
    return status;
}

int limits_judge(const struct limit *limits, size_t count, const struct comparison *comparison)
{
    int worst = EXIT_SUCCESS;

    if (count && comparison->has_failed) {
        report("a later run has failed, so its figures keep no limit");
        return EXIT_FOUND;
    }
    for (size_t i = 0; i < count; i++) {
        int status = judge(comparison, &limits[i]);

        worst = status > worst ? status : worst;
    }
    return worst;
}
