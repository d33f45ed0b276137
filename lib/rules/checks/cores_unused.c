#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    double needed = run_needed_cores(run, run_track(run, METRIC_JOB_CORES));
    double mean = run_figure(run, FIGURE_CORES);

    if (run_was_granted_cores(run) && needed <= run->cores / 2 && mean >= 0 &&
        !run_find_client(run) && run_coverage(run, FIGURE_CORES) >= WELL_COVERED &&
        episode_matters(run, run_seconds(run)))
        findings_add(
            findings, run, NULL,
            run->used_gpu_count ? NAN : run_seconds(run) * (1 - needed / run->cores),
            "The job was granted %s cores. It used %s on average, and no more than %.0f for 95%% of the time",
            humanize_number(run->cores).text, humanize_number(mean).text, needed)
            ->advice =
            is_crowded_during(run, run->period) ? CROWDED_ADVICE : findings->rule->advice;
}

const struct rule cores_unused_rule = {
    "cores-unused", OF_MACHINE, check,
    .folds_under = "cpu-shared,slow-stage,oversubscribed,one-core",
    .advice = "Ask for fewer cores, or start more threads or processes."};
