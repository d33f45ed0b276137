#include "rules/rules.h"

static double threads_wait(const struct run *run, size_t bin, const void *subject)
{
    (void)subject;
    return run_state_share(run, STATE_DISK, bin) >= 0.2;
}

/* The machine's iowait is 0 when others keep its CPUs busy, and lacks network file systems. */
static void check_threads(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, threads_wait, NULL, 0);
    double share = episode_state_share(&episode, run, STATE_DISK);

    if (episode_matters(run, episode.seconds))
        findings_add(
            findings, run, &episode, episode.seconds * share,
            "The job waited for a disk or a network file system %s, for %s of its threads' time",
            episode.phrase, humanize_share(share).text);
    episode_free(&episode);
}

static void check_machine(struct findings *findings, const struct run *run)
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

static void check(struct findings *findings, const struct run *run)
{
    (run->tracks[METRIC_STATE_TREES].bins ? check_threads : check_machine)(findings, run);
}

const struct rule io_wait_rule = {
    "io-wait", OF_MACHINE, check, .folds_under = "blocked",
    .advice = "Read and write in larger pieces, sync less often, or use a faster disk."};
