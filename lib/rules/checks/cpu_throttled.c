#include "rules/rules.h"

static double is_throttled(const struct run *run, size_t bin, const void *subject)
{
    (void)subject;
    /* The quota may be shared with others, and run out while the job does not want a core. */
    return run_mean(run, METRIC_THROTTLED, bin) >= 0.25 &&
           run_state_share(run, STATE_CORE, bin) >= 0.1;
}

static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, is_throttled, NULL, 0);
    double waiting = episode_state_share(&episode, run, STATE_CORE);

    if (episode_matters(run, episode.seconds))
        findings_add(
            findings, run, &episode, episode.seconds * waiting,
            "The job used up its CPU quota of %s cores again and again %s, and its threads "
            "then waited for a core for %s of their time",
            humanize_number(run->cores).text, episode.phrase, humanize_share(waiting).text);
    episode_free(&episode);
}

const struct rule cpu_throttled_rule = {
    "cpu-throttled", OF_MACHINE, check,
    .advice =
        "Raise the quota, such as docker's --cpus, or start no more threads than it has cores."};
