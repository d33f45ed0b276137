#include "rules/rules.h"

static double gpu_util(const struct run *run, size_t bin)
{
    double most = NAN;

    for (size_t i = 0; i < run->gpu_count; i++)
        if (run->gpus[i].is_used)
            most = fmax(most, track_mean(&run->gpus[i].tracks[METRIC_GPU_UTIL_PCT], bin));
    return most;
}

/* A core that drives a busy GPU is no bottleneck, nor is one core when others have taken the rest.
 * With an idle GPU, it is the GPU that is wasted. */
static double is_serial(const struct run *run, size_t bin, const void *was_crowded)
{
    double util = gpu_util(run, bin);
    bool crowded = *(const bool *)was_crowded && is_crowded(run, bin, NULL) > 0;

    return (isnan(util) || (util >= 5 && util < 60)) && !crowded ? uses_one_core(run, bin, NULL)
                                                                 : 0;
}

static void check(struct findings *findings, const struct run *run)
{
    struct episode crowding = episode_find(run, is_crowded, NULL, SHORTEST_CPU_EPISODE);
    bool crowded = episode_matters(run, crowding.seconds);
    struct episode episode = episode_find(run, is_serial, &crowded, SHORTEST_CPU_EPISODE);

    if (run->cores >= 2 && episode_matters(run, episode.seconds))
        findings_add(findings, run, &episode, episode.seconds * (1 - 1 / run->cores),
                     "The %s used only one of %s cores, and saturated it, %s",
                     run->tree_count ? "job" : "machine", humanize_number(run->cores).text,
                     episode.phrase);
    episode_free(&episode);
    episode_free(&crowding);
}

const struct rule one_core_rule = {
    "one-core", OF_MACHINE, check, .folds_under = "slow-stage,oversubscribed",
    .advice = "Make that part parallel, or check the number of threads, such as OMP_NUM_THREADS."};
