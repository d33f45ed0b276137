#include "rules/rules.h"

constexpr int UNEVEN_POINTS = 25;

static double mean_util(const struct run *run, const struct gpu *gpu)
{
    return extent_mean(run_extent(run, &gpu->tracks[METRIC_GPU_UTIL_PCT]));
}

static void check(struct findings *findings, const struct run *run)
{
    const struct gpu *most = NULL, *least = NULL;
    double sum = 0, count = 0;

    FOR_EACH (gpu, run->gpus, run->gpu_count) {
        /* The load of one that others use too is not the job's. */
        if (!gpu->is_used || isnan(mean_util(run, gpu)) ||
            track_highest(&gpu->tracks[METRIC_GPU_OTHERS_MIB]) >= LEAST_OTHERS_MIB)
            continue;
        count++;
        sum += mean_util(run, gpu);
        most = !most || mean_util(run, gpu) > mean_util(run, most) ? gpu : most;
        least = !least || mean_util(run, gpu) < mean_util(run, least) ? gpu : least;
    }
    if (!most || mean_util(run, most) - mean_util(run, least) < UNEVEN_POINTS)
        return;
    double lost = run_seconds(run) * (mean_util(run, most) - sum / count) / 100;

    if (!episode_matters(run, run_seconds(run)))
        return;
    findings_add(
        findings, run, NULL, lost,
        "The GPUs were unevenly loaded: GPU %s was %.0f%% busy on average, and GPU %s %.0f%%",
        most->name, mean_util(run, most), least->name, mean_util(run, least));
    finding_add_key(findings_last(findings), "gpu", most->name);
    finding_add_key(findings_last(findings), "gpu", least->name);
}

const struct rule gpu_uneven_rule = {
    "gpu-uneven", OF_MACHINE, check,
    .advice = "Share the work out evenly, or look for what only the busiest GPU does."};
