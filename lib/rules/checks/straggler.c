
#include "rules/rules.h"

static double end_of(const struct run *run, size_t tree)
{
    return period_seconds((struct period){run->period.start, run->trees[tree].period.end});
}

static double cpu_of(const struct run *run, size_t tree)
{
    return fmax(run->trees[tree].cpu_seconds, 0);
}

/* Returns the rank with the highest figure, and gives the median of the others. A rank whose log is
 * cut would seem to have ended early and done little, so it is not among those. */
static size_t find_outlier(const struct run *run, double (*figure)(const struct run *, size_t),
                           double *median)
{
    AUTO_FREE double *figures = memory_new(run->tree_count, sizeof *figures);
    size_t count = 0, most = 0;

    for (size_t i = 0; i < run->tree_count; i++)
        most = figure(run, i) > figure(run, most) ? i : most;
    for (size_t i = 0; i < run->tree_count; i++)
        if (i != most && !run->trees[i].is_cut)
            figures[count++] = figure(run, i);
    SORT(figures, count, compare_numbers);
    *median = count ? figures[count / 2] : NAN;
    return most;
}

static char *name_rank(const struct job *job, size_t tree)
{
    const char *host = job_host_of(job, tree);

    return memory_format("Rank %s%s%s", job->whole.trees[tree].rank, host ? " on " : "",
                         host ? host : "");
}

/* Ranks that spin while they wait all look busy, and then only a late end shows the straggler. */
static void check(struct findings *findings, const struct run *run)
{
    double usual_end, usual_cpu;

    if (run->tree_count < 2 || !facts_text(run->facts, "ranks"))
        return;
    size_t last = find_outlier(run, end_of, &usual_end),
           busiest = find_outlier(run, cpu_of, &usual_cpu);
    double late = end_of(run, last) - usual_end, most_cpu = cpu_of(run, busiest);
    double waiting = run_seconds(run) * (1 - usual_cpu / most_cpu);
    int64_t end = run->trees[last].period.end;
    size_t straggler = episode_matters(run, late) ? last : busiest;
    AUTO_FREE char *name = name_rank(findings->job, straggler);

    if (episode_matters(run, late))
        findings_add(findings, run,
                     &(struct episode){.longest = {end - llround(late * MICROS), end}}, late,
                     "%s ran on for %s after half of the other ranks had ended", name,
                     humanize_seconds(late).text);
    else if (most_cpu >= 1.5 * usual_cpu && most_cpu >= 0.5 * run_seconds(run) &&
             episode_matters(run, waiting))
        findings_add(
            findings, run, NULL, waiting,
            "%s took %s of CPU time and the median rank %s, so the others may have waited for it",
            name, humanize_seconds(most_cpu).text, humanize_seconds(usual_cpu).text);
    else
        return;
    finding_add_key(findings_last(findings), "rank", run->trees[straggler].rank);
    finding_add_key(findings_last(findings), "host", job_host_of(findings->job, straggler));
}

const struct rule straggler_rule = {
    "straggler", OF_JOB, check, .folds_under = "imbalance",
    .advice = "Share the work out evenly, or see whether its host is slow or shared."};
