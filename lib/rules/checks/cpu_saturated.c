#include "rules/rules.h"

constexpr int SATURATED_PCT = 95;

static double is_saturated(const struct run *run, size_t bin, const void *subject)
{
    (void)subject;
    return run_mean(run, METRIC_BUSY_PCT, bin) + fmax(run_mean(run, METRIC_STEAL_PCT, bin), 0) >=
           SATURATED_PCT;
}

/* A job that fills its cores does well, so this is said only where no job is known. */
static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, is_saturated, NULL, SHORTEST_CPU_EPISODE);

    if (!run->tree_count && episode_matters(run, episode.seconds))
        findings_add(
            findings, run, &episode, NAN, "The machine's CPUs were saturated %s: %s busy",
            episode.phrase,
            humanize_share(episode_mean(&episode, run, &run->tracks[METRIC_BUSY_PCT]) / 100).text);
    episode_free(&episode);
}

const struct rule cpu_saturated_rule = {
    "cpu-saturated", OF_MACHINE, check,
    .advice =
        "If one job is meant to fill them, all is well. Else work had to wait: run less at once, or use more cores."};
