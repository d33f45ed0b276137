#include <stdlib.h>

#include "analysis/rules.h"
#include "base/memory.h"

enum { FEWEST_STEPS = 12, SHORTEST_HOLE_SECONDS = 5 };

static const double least_slowing = 1.2;

/* The steps of one name. */
struct steps {
    struct period *periods;
    size_t count;
};

struct quartiles {
    double lower, median, upper;
};

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

static struct quartiles quartiles_of(const struct period *periods, size_t count)
{
    double *seconds = memory_new(count, sizeof *seconds);

    for (size_t i = 0; i < count; i++)
        seconds[i] = period_seconds(periods[i]);
    qsort(seconds, count, sizeof *seconds, compare_numbers);
    struct quartiles quartiles = {seconds[count / 4], seconds[count / 2], seconds[count * 3 / 4]};

    free(seconds);
    return quartiles;
}

/* Medians pass over checkpoints, and the quartiles must not overlap, which rules out noise. */
static void check_slowing(struct findings *findings, const struct run *run,
                          const struct steps *steps, const char *name)
{
    size_t quarter = steps->count / 4;
    struct quartiles early = quartiles_of(steps->periods + 1, quarter);
    struct quartiles late = quartiles_of(steps->periods + steps->count - quarter, quarter);
    size_t onset = 0;
    double lost = 0;

    if (late.median < least_slowing * early.median || late.lower <= early.upper)
        return;
    for (size_t first = quarter, count; first < steps->count; first += count) {
        count = quarter / 3 + 1 < steps->count - first ? quarter / 3 + 1 : steps->count - first;
        double median = quartiles_of(steps->periods + first, count).median;

        lost += (median - early.median) * (double)count;
        onset = onset || median <= early.upper ? onset : first;
    }
    if (lost >= 1 && lost >= 0.02 * run_seconds(run))
        findings_add(
            findings, run, NULL,
            (struct finding){
                .rule = "slowing",
                .lost = lost,
                .phase = memory_format("%s", name),
                .period = {steps->periods[onset].start, steps->periods[steps->count - 1].end},
                .advice =
                    "Look for work or data that grows with each step, and at the plots for what changed."},
            "The %zu steps of '%s' slowed down by %s: from %s each in their first quarter to %s in the last",
            steps->count, name, words_of_share(late.median / early.median - 1).text,
            words_of_seconds(early.median).text, words_of_seconds(late.median).text);
}

static void check_steps(struct findings *findings, const struct run *run)
{
    const struct marks *marks = &run->marks;
    struct steps *by_name = memory_new(marks->names.count + 1, sizeof *by_name);

    for (size_t i = 0; i < marks->count; i++) {
        const struct mark *mark = &marks->all[i];
        struct steps *steps = &by_name[mark->name];

        if (mark->kind == MARK_STEP)
            *APPEND(steps->periods, steps->count) = (struct period){mark->start, mark->end};
    }
    for (size_t i = 0; i < marks->names.count; i++) {
        if (by_name[i].count >= FEWEST_STEPS)
            check_slowing(findings, run, &by_name[i], marks->names.texts[i].at);
        free(by_name[i].periods);
    }
    free(by_name);
}

static double is_missing(const struct run *run, size_t bin, const void *subject)
{
    const struct track *log = subject;
    double share = 1 - log->bins[bin].covered / period_seconds(grid_bin(&run->grid, bin));

    return share > 0.01 ? share : 0;
}

static void check_holes(struct findings *findings, const struct run *run)
{
    static const char *const names[RUN_LOGS] = {"CPUs", "memory", "the job's processes", "GPUs"};
    struct spell worst = {0};
    char *list = NULL;

    for (int log = 0; log < RUN_LOGS; log++) {
        if (!run->logs[log].bins)
            continue;
        struct spell spell = spell_find(run, is_missing, &run->logs[log], SHORTEST_HOLE_SECONDS);

        if (spell.seconds > 0)
            memory_append(&list, ", ", "%s for %s", names[log],
                          words_of_seconds(spell.seconds).text);
        spell_free(spell.seconds > worst.seconds ? &worst : &spell);
        worst = spell.seconds > worst.seconds ? spell : worst;
    }
    if (list)
        findings_add(
            findings, run, &worst,
            (struct finding){
                .rule = "hole",
                .lost = NAN,
                .advice =
                    "The figures leave that time out. The machine may have slept or hung, or a collector died."},
            "The recording has no samples of %s", list);
    spell_free(&worst);
    free(list);
}

void rules_for_progress(struct findings *findings, const struct run *run)
{
    check_steps(findings, run);
    check_holes(findings, run);
}
