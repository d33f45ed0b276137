
#include "rules/gpu_group.h"
#include "rules/rules.h"

/* A GPU at its power limit is at work as it should be, unless that costs this much of its clock. */
static const double capped_clock = 0.85;

static double is_slowed(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu *gpu = subject;

    return fmin(share_of_bin(run, bin, &gpu->tracks[METRIC_GPU_SLOWED]),
                1 - gpu_is_idle(run, bin, gpu));
}

static double is_capped(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu *gpu = subject;
    const struct track *clock = &gpu->tracks[METRIC_GPU_CLOCK_MHZ];
    double capped = share_of_bin(run, bin, &gpu->tracks[METRIC_GPU_CAPPED_PCT]) / 100;

    return track_mean(clock, bin) < capped_clock * track_highest(clock)
               ? fmin(capped, 1 - gpu_is_idle(run, bin, gpu)) - is_slowed(run, bin, gpu)
               : 0;
}

/* Returns the finding, or NULL. */
static struct finding *check_cause(struct findings *findings, const struct run *run,
                                   condition *holds, const char *cause)
{
    struct gpu_group group;
    double clock = 0, top = 0;

    if (!gpu_group_find(&group, run, holds))
        return NULL;
    for (size_t i = 0; i < group.count; i++) {
        const struct track *track = &group.gpus[i]->tracks[METRIC_GPU_CLOCK_MHZ];
        struct episode own = episode_find(run, holds, group.gpus[i], 0);

        clock += episode_mean(&own, run, track) / (double)group.count;
        top += track_highest(track) / (double)group.count;
        episode_free(&own);
    }
    AUTO_FREE char *clocks =
        clock < 0.99 * top ? memory_format(", at %.0f MHz against a best of %.0f MHz", clock, top)
                           : NULL;
    struct finding *finding = findings_add(
        findings, run, &group.episode,
        clocks ? gpu_group_seconds(&group, run) * (1 - clock / top) : NAN,
        "%s throttled by %s %s%s", group.name, cause, group.episode.phrase, clocks ? clocks : "");

    gpu_group_free(&group);
    return finding;
}

static void check(struct findings *findings, const struct run *run)
{
    struct finding *capped = check_cause(findings, run, is_capped, "the power limit");

    if (capped)
        capped->advice = "Ask whether the limit can be raised; nvidia-smi -q -d POWER shows it.";
    check_cause(findings, run, is_slowed, "heat or the hardware");
}

const struct rule gpu_throttled_rule = {
    "gpu-throttled", OF_MACHINE, check,
    .advice = "Have the cooling and the power supply checked, or use another node."};
