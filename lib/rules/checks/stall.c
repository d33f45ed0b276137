#include "rules/rules.h"

constexpr int OVERDUE_STEPS = 10;

/* Returns when the job last did anything. A bin with no sample says nothing either way. */
static int64_t last_work(const struct run *run)
{
    size_t bin = run->grid.count;

    while (bin && (isnan(run_mean(run, METRIC_JOB_CORES, bin - 1)) || !is_at_work(run, bin - 1)))
        bin--;
    int64_t last = run->grid.edges[bin];

    FOR_EACH (mark, run->marks->all, run->marks->count) {
        int64_t printed = mark->kind == MARK_PHASE ? mark->start : mark->end;

        last = printed > last ? printed : last;
    }
    return last;
}

/* Ranks in a deadlock spin, and then only the steps show it. Returns the last, if it is overdue. */
static const struct mark *overdue_step(const struct run *run, double *longest)
{
    const struct mark *last = NULL;
    size_t count = 0;

    FOR_EACH (mark, run->marks->all, run->marks->count) {
        if (mark->kind == MARK_STEP) {
            *longest = fmax(*longest, period_seconds((struct period){mark->start, mark->end}));
            last = mark;
            count++;
        } else if (last && mark->start >= last->end) {
            last = NULL; /* the job has moved on */
        }
    }
    return last && count >= 3 &&
                   period_seconds((struct period){last->end, run->period.end}) >
                       OVERDUE_STEPS * *longest
               ? last
               : NULL;
}

static void check(struct findings *findings, const struct run *run)
{
    struct episode still = {.longest = {last_work(run), run->period.end}};
    double seconds =
        track_extent(run_track(run, METRIC_JOB_CORES), &run->grid, still.longest).covered;
    double longest = 0;
    /* Nobody has said that steps which were found go on to the end, unless their total does. */
    const struct mark *step =
        facts_text(run->facts, "output_ended_at") || facts_text(run->facts, "marks_left_out") ||
                (run_has_found_steps(run) && !(facts_number(run->facts, "counter_at") <
                                               facts_number(run->facts, "counter_total")))
            ? NULL
            : overdue_step(run, &longest);
    struct episode overdue = {.longest = {step ? step->end : run->period.end, run->period.end}};

    /* A job that has ended well was only waiting. */
    if (has_ended_well(run))
        return;
    if (run->tree_count && !run_find_client(run) && seconds >= findings->stall_seconds)
        findings_add(findings, run, &still, seconds,
                     "The job has used next to no CPU, GPU or I/O for the last %s",
                     humanize_seconds(seconds).text);
    else if (step && (seconds = period_seconds(overdue.longest)) >= findings->stall_seconds)
        findings_add(findings, run, &overdue, seconds,
                     "No step of '%s' has ended for the last %s; the longest before took %s",
                     marks_name(run->marks, step), humanize_seconds(seconds).text,
                     humanize_seconds(longest).text);
}

const struct rule stall_rule = {
    "stall", OF_JOB, check, .folds_under = "blocked",
    .advice =
        "It may wait for a lock, a peer or a file system. Look at its stack with gdb or py-spy, or end it."};
