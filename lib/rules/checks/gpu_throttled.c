#include <stdio.h>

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

/* "1200", or "1200 to 1500" for GPUs that differ. */
static struct phrase name_clocks(double least, double most)
{
    struct phrase phrase;

    snprintf(phrase.text, sizeof phrase.text, most > 1.02 * least ? "%.0f to %.0f" : "%.0f", least,
             most);
    return phrase;
}

static struct finding *add_group(struct findings *findings, const struct run *run,
                                 const struct gpu_group *group, const char *cause)
{
    double least = NAN, most = NAN, top = NAN, loss = 0;

    for (size_t i = 0; i < group->count; i++) {
        const struct track *track = &group->gpus[i]->tracks[METRIC_GPU_CLOCK_MHZ];
        struct episode own = episode_find(run, group->holds, group->gpus[i], 0);
        double clock = episode_mean(&own, run, track);

        least = fmin(least, clock);
        most = fmax(most, clock);
        top = fmax(top, track_highest(track));
        loss += (1 - clock / track_highest(track)) / (double)group->count;
        episode_free(&own);
    }
    AUTO_FREE char *clocks = loss > 0.01 ? memory_format(", at %s MHz against a best of %.0f MHz",
                                                         name_clocks(least, most).text, top)
                                         : NULL;

    findings_add(findings, run, &group->episode,
                 clocks ? gpu_group_seconds(group, run) * loss : NAN, "%s throttled by %s %s%s",
                 group->name, cause, group->episode.phrase, clocks ? clocks : "");
    gpu_group_add_keys(group, findings_last(findings));
    return findings_last(findings);
}

static void check(struct findings *findings, const struct run *run)
{
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, is_capped);)
        add_group(findings, run, &group, "the power limit")->advice =
            "Ask whether the limit can be raised; nvidia-smi -q -d POWER shows it.";
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, is_slowed);)
        add_group(findings, run, &group, "heat or the hardware");
}

const struct rule gpu_throttled_rule = {
    "gpu-throttled", OF_MACHINE, check,
    .advice = "Have the cooling and the power supply checked, or use another node."};
