#include "rules/rules.h"

constexpr int SHORTEST_RUN = 5; /* seconds */

static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, is_crowded, NULL, SHORTEST_CPU_EPISODE);
    double job = episode_mean(&episode, run, &run->tracks[METRIC_JOB_CORES]);
    double others = fmax(episode_mean(&episode, run, &run->tracks[METRIC_BUSY_CORES]) - job, 0);
    double stolen = cores_of_pct(run, episode_mean(&episode, run, &run->tracks[METRIC_STEAL_PCT]));
    double cores = cores_of_pct(run, 100);
    /* The CPUs' log misses a second or so, which is much of a short run. */
    bool is_most = episode.seconds >= run_seconds(run) / 2 && run_seconds(run) >= SHORTEST_RUN;

    if (is_most || episode_matters(run, episode.seconds))
        findings_add(findings, run, &episode, episode.seconds * (1 - job / (job + others + stolen)),
                     "%s took %s of the job's %s core%s %s, and left none free",
                     stolen > others ? "Other virtual machines" : "Processes outside the job",
                     humanize_number(others + stolen).text, humanize_number(cores).text,
                     cores > 1 ? "s" : "", episode.phrase);
    episode_free(&episode);
}

const struct rule cpu_shared_rule = {
    "cpu-shared", OF_MACHINE, check,
    .advice = "The job may have had to wait for them. Use cores of your own for timings."};
