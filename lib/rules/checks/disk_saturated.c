#include "rules/rules.h"

static double is_saturated(const struct run *run, size_t bin, const void *subject)
{
    (void)subject;
    return run_mean(run, METRIC_DISK_BUSY_PCT, bin) >= SATURATED_DISK_PCT;
}

static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, is_saturated, NULL, SHORTEST_CPU_EPISODE);
    double busy = episode_mean(&episode, run, &run->tracks[METRIC_DISK_BUSY_PCT]);

    if (episode_matters(run, episode.seconds))
        findings_add(
            findings, run, &episode, NAN, "%s %s was at its limit %s: busy for %s of that time",
            run->busiest_disk ? "The disk" : "A", run->busiest_disk ? run->busiest_disk : "disk",
            episode.phrase, humanize_share(fmin(busy, 100) / 100).text);
    episode_free(&episode);
}

const struct rule disk_saturated_rule = {
    "disk-saturated", OF_MACHINE, check,
    .advice =
        "Read and write less or in larger pieces, or use a faster disk. An SSD or RAID that is never idle may still take more requests at once."};
