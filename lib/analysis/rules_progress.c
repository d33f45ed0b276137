#include <stdlib.h>

#include "analysis/rules.h"
#include "base/memory.h"

enum { FEWEST_STEPS = 12, OVERDUE_STEPS = 10 };

static const double least_slowing = 1.2;

/* The steps of one name. */
struct steps {
    struct period *periods;
    size_t count;
};

struct quartiles {
    double lower, median, upper;
};

static struct quartiles quartiles_of(const struct period *periods, size_t count)
{
    double *seconds = memory_new(count, sizeof *seconds);

    for (size_t i = 0; i < count; i++)
        seconds[i] = period_seconds(periods[i]);
    rules_sort(seconds, count);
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
            steps->count, name, humanize_share(late.median / early.median - 1).text,
            humanize_seconds(early.median).text, humanize_seconds(late.median).text);
}

static void check_steps(struct findings *findings, const struct run *run)
{
    const struct marks *marks = &run->marks;
    struct steps *by_name = memory_new(marks->names.count + 1, sizeof *by_name);

    for (size_t i = 0; i < marks->count; i++) {
        const struct mark *mark = &marks->all[i];
        struct steps *steps = &by_name[mark->name];

        if (mark->kind == MARK_STEP && run_shows(run, mark))
            *APPEND(steps->periods, steps->count) = (struct period){mark->start, mark->end};
    }
    for (size_t i = 0; i < marks->names.count; i++) {
        if (by_name[i].count >= FEWEST_STEPS)
            check_slowing(findings, run, &by_name[i], marks->names.texts[i].at);
        free(by_name[i].periods);
    }
    free(by_name);
}

static bool is_at_work(const struct run *run, size_t bin)
{
    return !(track_mean(run_cores(run), bin) < 0.02 * (double)run->tree_count) ||
           track_mean(&run->tracks[TRACK_JOB_IO_MIB_PER_S], bin) >= 0.001 ||
           (run->used_gpu_count && track_peak(&run->tracks[TRACK_GPU_UTIL_PCT], bin) > 0);
}

/* Returns when the job last did anything. A bin with no sample says nothing either way. */
static int64_t last_work(const struct run *run)
{
    size_t bin = run->grid.count;

    while (bin && (isnan(track_mean(run_cores(run), bin - 1)) || !is_at_work(run, bin - 1)))
        bin--;
    int64_t last = run->grid.edges[bin];

    for (size_t at = 0; at < run->marks.count; at++) {
        const struct mark *mark = &run->marks.all[at];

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

    for (size_t at = 0; at < run->marks.count; at++) {
        const struct mark *mark = &run->marks.all[at];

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

static void check_stall(struct findings *findings, const struct run *run)
{
    struct finding finding = {
        .rule = "stall",
        .period = {last_work(run), run->period.end},
        .advice =
            "It may wait for a lock, a peer or a file system. Look at its stack with gdb or py-spy, or end it."};
    double longest = 0;
    const struct mark *step =
        facts_text(&run->facts, "output_ended_at") || facts_text(&run->facts, "marks_left_out")
            ? NULL
            : overdue_step(run, &longest);

    /* A job that has ended well was only waiting. */
    if (facts_number(&run->facts, "status") == 0 && facts_is(&run->facts, "state", "finished"))
        return;
    finding.lost = track_extent(run_cores(run), &run->grid, finding.period).covered;
    if (run->tree_count && finding.lost >= findings->stall_seconds) {
        findings_add(findings, run, NULL, finding,
                     "The job has used next to no CPU, GPU or I/O for the last %s",
                     humanize_seconds(finding.lost).text);
    } else if (step && period_seconds((struct period){step->end, run->period.end}) >=
                           findings->stall_seconds) {
        finding.period.start = step->end;
        finding.lost = period_seconds(finding.period);
        findings_add(findings, run, NULL, finding,
                     "No step of '%s' has ended for the last %s; the longest before took %s",
                     marks_name(&run->marks, step), humanize_seconds(finding.lost).text,
                     humanize_seconds(longest).text);
    }
}

static void check_ending(struct findings *findings, const struct run *run)
{
    struct finding finding = {.rule = "failed",
                              .lost = run_seconds(run),
                              .advice =
                                  "See the end of its output, and of the batch system's log."};
    double signal = facts_number(&run->facts, "signal"),
           status = facts_number(&run->facts, "status");

    const char *rank = facts_text(&run->facts, "failed_rank");

    if (!run_has_failed(run) || run->oom_kills >= 1)
        return;
    if (status > 0)
        findings_add(findings, run, NULL, finding, "%s%s ended %s %.0f", rank ? "Rank " : "The job",
                     rank ? rank : "", signal > 0 ? "by signal" : "with status",
                     signal > 0 ? signal : status);
    else
        findings_add(findings, run, NULL, finding,
                     "The job or its recorder was killed: the run has no end");
}

void rules_for_progress(struct findings *findings, const struct run *run)
{
    check_ending(findings, run);
    check_steps(findings, run);
    check_stall(findings, run);
}
