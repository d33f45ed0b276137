#include <stdlib.h>

#include "rules/rules.h"

constexpr int FEWEST_STEPS = 12;

static const double least_slowing = 1.2;

/* The steps of one name. */
struct steps {
    const struct mark **marks;
    size_t count;
    double calls; /* how many steps those stand for */
};

struct quartiles {
    double lower, median, upper;
};

static struct quartiles quartiles_of(const struct mark *const *marks, size_t count)
{
    AUTO_FREE double *seconds = memory_new(count, sizeof *seconds);

    for (size_t i = 0; i < count; i++)
        seconds[i] =
            period_seconds((struct period){marks[i]->start, marks[i]->end}) / marks[i]->calls;
    SORT(seconds, count, compare_numbers);
    return (struct quartiles){seconds[count / 4], seconds[count / 2], seconds[count * 3 / 4]};
}

/* Medians pass over checkpoints, and the quartiles must not overlap, which rules out noise. */
static void check_slowing(struct findings *findings, const struct run *run,
                          const struct steps *steps, const char *name)
{
    size_t quarter = steps->count / 4;
    struct quartiles early = quartiles_of(steps->marks + 1, quarter);
    struct quartiles late = quartiles_of(steps->marks + steps->count - quarter, quarter);
    size_t onset = 0;
    double lost = 0;

    if (late.median < least_slowing * early.median || late.lower <= early.upper)
        return;
    for (size_t first = quarter, count; first < steps->count; first += count) {
        count = quarter / 3 + 1 < steps->count - first ? quarter / 3 + 1 : steps->count - first;
        double median = quartiles_of(steps->marks + first, count).median;

        for (size_t i = first; i < first + count; i++)
            lost += (median - early.median) * steps->marks[i]->calls;
        onset = onset || median <= early.upper ? onset : first;
    }
    if (lost < 1 || lost < 0.02 * run_seconds(run))
        return;
    struct episode episode = {
        .longest = {steps->marks[onset]->start, steps->marks[steps->count - 1]->end},
        .phase = name};

    findings_add(
        findings, run, &episode, lost,
        "The %.0f steps of '%s' slowed down by %s: from %s each in their first quarter to %s in the last",
        steps->calls, name, humanize_share(late.median / early.median - 1).text,
        humanize_seconds(early.median).text, humanize_seconds(late.median).text)
        ->advice =
        is_crowded_during(run, episode.longest) ? CROWDED_ADVICE : findings->rule->advice;
}

/* A progress bar may count files or tests, of which the later ones are simply larger. */
static bool are_alike(const struct run *run, struct text name)
{
    return !run_has_found_steps(run) || !text_among(name, "item|percent|iteration");
}

static void check(struct findings *findings, const struct run *run)
{
    const struct marks *marks = run->marks;
    AUTO_FREE struct steps *by_name = memory_new(marks->names.count + 1, sizeof *by_name);

    FOR_EACH (mark, marks->all, marks->count) {
        struct steps *steps = &by_name[mark->name];

        if (mark->kind != MARK_STEP || !run_shows(run, mark))
            continue;
        *APPEND(steps->marks, steps->count) = mark;
        steps->calls += mark->calls;
    }
    for (size_t i = 0; i < marks->names.count; i++) {
        if (by_name[i].count >= FEWEST_STEPS && are_alike(run, marks->names.texts[i]))
            check_slowing(findings, run, &by_name[i], marks->names.texts[i].at);
        free(by_name[i].marks);
    }
}

const struct rule slowing_rule = {
    "slowing", OF_JOB, check,
    .advice =
        "Look for work or data that grows with each step, and at the plots for what changed."};
