#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, waits_for_disk, NULL, 0);
    double waiting =
        fmin(cores_of_pct(run, episode_mean(&episode, run, &run->tracks[METRIC_IOWAIT_PCT])),
             episode_mean(&episode, run, &run->tracks[METRIC_JOB_BLOCKED]));
    double working = episode_mean(&episode, run, run_track(run, METRIC_JOB_CORES));

    if (episode_matters(run, episode.seconds) && is_blocked_during(&episode, run))
        findings_add(findings, run, &episode, episode.seconds * waiting / (waiting + working),
                     "CPUs waited for a disk %s: %s cores waiting, %s working", episode.phrase,
                     humanize_number(waiting).text, humanize_number(working).text);
    episode_free(&episode);
}

const struct rule io_wait_rule = {
    "io-wait", OF_MACHINE, check,
    .advice = "Read and write in larger pieces, sync less often, or use a faster disk."};
