/* The rules that hold a job's ranks and hosts against each other. */
#include <stdlib.h>

#include "analysis/rules.h"
#include "base/memory.h"

static const char balance[] =
    "Share the work out evenly, or see whether its host is slow or shared.";

static double end_of(const struct job *job, size_t tree)
{
    return period_seconds(
        (struct period){job->whole.period.start, job->whole.trees[tree].period.end});
}

static double cpu_of(const struct job *job, size_t tree)
{
    return fmax(job->whole.trees[tree].cpu_seconds, 0);
}

/* Returns the rank with the highest figure, and gives the median of the others. */
static size_t find_outlier(const struct job *job, double (*figure)(const struct job *, size_t),
                           double *median)
{
    size_t count = job->whole.tree_count, most = 0;
    double *figures = memory_new(count, sizeof *figures);

    for (size_t i = 0; i < count; i++) {
        figures[i] = figure(job, i);
        most = figures[i] > figures[most] ? i : most;
    }
    rules_sort(figures, count);
    *median = figures[(count - 1) / 2];
    free(figures);
    return most;
}

static char *name_rank(const struct job *job, size_t tree)
{
    const char *host = job_host_of(job, tree);

    return memory_format("Rank %s%s%s", job->whole.trees[tree].rank, host ? " on " : "",
                         host ? host : "");
}

/* Ranks that spin while they wait all look busy, and then only a late end shows the straggler. */
static void check_straggler(struct job *job)
{
    const struct run *run = &job->whole;
    double usual_end, usual_cpu;
    size_t last = find_outlier(job, end_of, &usual_end),
           busiest = find_outlier(job, cpu_of, &usual_cpu);
    double late = end_of(job, last) - usual_end, most_cpu = cpu_of(job, busiest);
    double waiting = run_seconds(run) * (1 - usual_cpu / most_cpu);
    char *name = NULL;

    if (rules_matter(run, late))
        findings_add(
            &job->findings, run, NULL,
            (struct finding){.rule = "straggler",
                             .lost = late,
                             .advice = balance,
                             .period = {run->trees[last].period.end - llround(late * MICROS),
                                        run->trees[last].period.end}},
            "%s ran on for %s after half of the other ranks had ended", name = name_rank(job, last),
            humanize_seconds(late).text);
    else if (most_cpu >= 1.5 * usual_cpu && most_cpu >= 0.5 * run_seconds(run) &&
             rules_matter(run, waiting))
        findings_add(
            &job->findings, run, NULL,
            (struct finding){.rule = "straggler", .lost = waiting, .advice = balance},
            "%s took %s of CPU time and the median rank %s, so the others may have waited for it",
            name = name_rank(job, busiest), humanize_seconds(most_cpu).text,
            humanize_seconds(usual_cpu).text);
    free(name);
}

static void check_idle_hosts(struct job *job)
{
    double working = 0, most = 0;
    size_t idle = 0;
    char *names = NULL;

    /* Against the busiest, not the median: a job that runs on one node of its many is common. */
    for (size_t i = 0; i < job->host_count; i++)
        working = fmax(working, job->hosts[i].used_cores);
    for (size_t at = 0; at < job->host_count; at++) {
        struct host *host = &job->hosts[at];

        if (working < 0.3 || host->used_cores > fmin(working / 10, 0.25) || host->gpu_util_pct >= 5)
            continue;
        if (idle++ < 4)
            memory_append(&names, ", ", "%s", host->name);
        most = fmax(most, host->used_cores);
        host->finding_count++;
    }
    if (idle > 4)
        memory_append(&names, " ", "and %zu more", idle - 4);
    if (idle)
        findings_add(
            &job->findings, &job->whole, NULL,
            (struct finding){
                .rule = "idle-node",
                .lost = run_seconds(&job->whole) * (double)idle / (double)job->host_count,
                .advice =
                    "Ask for fewer nodes, or check how the launcher places the ranks and what they get to do."},
            "%s %s idle: the job used %s%s cores there on average, and %s on its busiest host",
            names, idle > 1 ? "were" : "was", idle > 1 ? "up to " : "", humanize_number(most).text,
            humanize_number(working).text);
    free(names);
}

void rules_for_parts(struct job *job)
{
    /* A rank whose log is cut short would seem to have ended early, and done little. */
    if (findings_include(&job->findings, "hole"))
        return;
    if (job->whole.tree_count >= 2 && facts_text(&job->whole.facts, "ranks"))
        check_straggler(job);
    if (job->host_count >= 2 && rules_matter(&job->whole, run_seconds(&job->whole)))
        check_idle_hosts(job);
}
