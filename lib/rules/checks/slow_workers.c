#include "rules/rules.h"

/* A main process that works less, and drives no GPU, only hands out the work of a pool. */
static const double least_busy = 0.1;

static void check(struct findings *findings, const struct run *run)
{
    const struct holdup *holdup = longest_holdup(run, HOLDUP_WORKERS);

    if (!holdup || (holdup->kept_cpu < least_busy * holdup->seconds && !run->used_gpu_count))
        return;
    double count = round(holdup->slow_count / holdup->seconds);
    double gpu =
        extent_mean(track_extent(&run->tracks[METRIC_GPU_UTIL_PCT], &run->grid, holdup->period));
    bool has_cores = (holdup->slow_cpu + holdup->kept_cpu) / holdup->seconds < 0.8 * run->cores;
    AUTO_FREE char *more =
        run->used_gpu_count && !isnan(gpu)
            ? memory_format(", and the GPU was %s busy", humanize_share(gpu / 100).text)
            : NULL;

    /* With a busy GPU, it is that for which the main process waits. */
    if (more && gpu >= 80)
        return;
    struct finding *finding = findings_add(
        findings, run, &(struct episode){.longest = holdup->period}, holdup->waited,
        "For %s, %s spent %s of its time waiting for its %.0f worker%s, which computed for %s of %s%s",
        humanize_seconds(holdup->seconds).text, holdup->kept,
        humanize_share(holdup->waited / holdup->seconds).text, count, count > 1 ? "s" : "",
        humanize_share(holdup->slow_cpu / holdup->slow_count).text,
        count > 1 ? "theirs" : "its own", more ? more : "");

    if (!has_cores)
        finding->advice =
            "The cores are all in use, so give the workers less to do, or more cores.";
}

const struct rule slow_workers_rule = {
    "slow-workers", OF_MACHINE, check,
    .advice = "Start more workers, such as a DataLoader's num_workers, or give them less to do."};
