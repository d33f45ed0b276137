#include "rules/gpu_group.h"
#include "rules/rules.h"

/* Mean loads in percent, over so many microseconds to either side. */
constexpr int STARVED_BELOW = 50;
constexpr int LEAST_LOAD = 3;
constexpr int WINDOW = 5 * MICROS;

static bool is_low(const struct run *run, const struct gpu *gpu, struct period period)
{
    struct extent load = track_extent(&gpu->tracks[METRIC_GPU_UTIL_PCT], &run->grid, period);

    return extent_mean(load) >= LEAST_LOAD && extent_mean(load) < STARVED_BELOW;
}

/* Both sides must be low, or the edge between a busy and an idle stretch would count. */
static double is_starved(const struct run *run, size_t bin, const void *gpu)
{
    struct period period = grid_bin(&run->grid, bin);

    return is_low(run, gpu, (struct period){period.start - WINDOW, period.end}) &&
           is_low(run, gpu, (struct period){period.start, period.end + WINDOW});
}

static void add_group(struct findings *findings, const struct run *run,
                      const struct gpu_group *group)
{
    struct gpu_delay delay = gpu_group_find_delay(group, run);
    double load = 0, idle = 0,
           cores = episode_mean(&group->episode, run, run_track(run, METRIC_JOB_CORES));
    AUTO_FREE char *meanwhile = memory_format("%s", delay.meanwhile);

    for (size_t i = 0; i < group->count; i++) {
        load += episode_mean(&group->episode, run, &group->gpus[i]->tracks[METRIC_GPU_UTIL_PCT]) /
                100 / (double)group->count;
        idle += episode_mean(&group->episode, run, &group->gpus[i]->tracks[METRIC_GPU_IDLE]) /
                (double)group->count;
    }
    if (!*meanwhile && !isnan(cores))
        memory_append(&meanwhile, "", ", while %s used %s cores",
                      run->tree_count ? "the job" : "the machine", humanize_number(cores).text);
    findings_add(findings, run, &group->episode, gpu_group_seconds(group, run) * (1 - load),
                 "%s mostly waited %s: %s %s busy%s", group->name, group->episode.phrase,
                 idle > 0.3 ? "in bursts, on average" : "steadily", humanize_share(load).text,
                 meanwhile)
        ->advice = delay.advice ? delay.advice : findings->rule->advice;
}

static void check(struct findings *findings, const struct run *run)
{
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, is_starved);)
        if (group.episode.seconds * MICROS >= WINDOW)
            add_group(findings, run, &group);
}

const struct rule gpu_starved_rule = {
    "gpu-starved", OF_MACHINE, check,
    .advice =
        "Prepare its next work while it computes, as more loader workers do, or give it larger batches."};
