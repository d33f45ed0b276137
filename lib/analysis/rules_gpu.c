#include <stdlib.h>

#include "analysis/rules.h"
#include "base/memory.h"

enum { UNEVEN_POINTS = 25, LEAST_OTHERS_MIB = 256 };

/* A GPU at its power limit is at work as it should be, unless that costs this much of its clock. */
static const double capped_clock = 0.85;

/* Some of the run's GPUs. */
struct group {
    const struct gpu **gpus;
    size_t count;
    char *name; /* "GPU 0", "GPUs 0, 1" */
    condition *holds;
};

static void group_add(struct group *group, const struct gpu *gpu)
{
    *APPEND(group->gpus, group->count) = gpu;
    free(group->name);
    group->name = memory_format("GPU%s", group->count > 1 ? "s" : "");
    for (size_t i = 0; i < group->count; i++)
        memory_append(&group->name,
                      !i                     ? " "
                      : i + 1 < group->count ? ", "
                                             : " and ",
                      "%s", group->gpus[i]->name);
}

static void group_free(struct group *group)
{
    free(group->gpus);
    free(group->name);
}

static double holds_on_average(const struct run *run, size_t bin, const void *subject)
{
    const struct group *group = subject;
    double sum = 0;

    for (size_t i = 0; i < group->count; i++)
        sum += fmax(group->holds(run, bin, group->gpus[i]), 0);
    return sum / (double)group->count;
}

/* Gathers the GPUs in use for which a condition matters, so that eight make one finding and not
 * eight. On true, `spell` is their average, and both must be freed. */
static bool gather(const struct run *run, condition *holds, struct group *group,
                   struct episode *episode)
{
    *group = (struct group){.holds = holds};
    for (size_t at = 0; at < run->gpu_count; at++) {
        const struct gpu *gpu = &run->gpus[at];

        if (!gpu->is_used)
            continue;
        struct episode own = episode_find(run, holds, gpu, 0);

        if (rules_matter(run, own.seconds))
            group_add(group, gpu);
        episode_free(&own);
    }
    if (group->count)
        *episode = episode_find(run, holds_on_average, group, 0);
    return group->count > 0;
}

static double share_of_used(const struct run *run, const struct group *group)
{
    return (double)group->count / (double)run->used_gpu_count;
}

static double time_share(const struct run *run, size_t bin, const struct track *indicator)
{
    return indicator->bins
               ? indicator->bins[bin].integral / period_seconds(grid_bin(&run->grid, bin))
               : 0;
}

static double is_idle(const struct run *run, size_t bin, const void *subject)
{
    return time_share(run, bin, &((const struct gpu *)subject)->tracks[GPU_IDLE]);
}

static void check_idle(struct findings *findings, const struct run *run)
{
    struct finding finding = {
        .rule = "gpu-idle",
        .advice = "See what the program does then, and overlap it with work on the GPU."};
    const char *meanwhile = "";
    struct group group;
    struct episode episode;

    if (!gather(run, is_idle, &group, &episode))
        return;
    if (episode_share(&episode, run, rules_waits_for_disk) >= 0.6) {
        meanwhile = ", while the CPUs waited for a disk";
        finding.advice = "Read ahead in the background, or copy the data to a faster disk first.";
    } else if (episode_share(&episode, run, rules_one_core) >= 0.6) {
        meanwhile = ", while one core was saturated";
        finding.advice =
            "Run that part on several cores or on the GPU, or keep its result for the next run.";
    }
    finding.lost = episode.seconds * share_of_used(run, &group);
    findings_add(findings, run, &episode, finding, "%s idle %s%s", group.name, episode.words,
                 meanwhile);
    episode_free(&episode);
    group_free(&group);
}

/* A job that uses no GPU, on a machine that happens to have some, has not wasted them. */
static void check_unused(struct findings *findings, const struct run *run)
{
    struct group unused = {0};

    for (size_t at = 0; at < run->gpu_count; at++) {
        const struct gpu *gpu = &run->gpus[at];

        if (gpu->is_jobs && !gpu->is_used && !gpu->tracks[GPU_OTHERS_MIB].bins &&
            rules_matter(run, run_extent(run, &gpu->tracks[GPU_IDLE]).integral))
            group_add(&unused, gpu);
    }
    if (unused.count && (run->used_gpu_count || facts_text(&run->facts, "visible_gpus")))
        findings_add(
            findings, run, NULL,
            (struct finding){
                .rule = "gpu-unused",
                .lost = run_seconds(run) * (double)unused.count / (double)run->job_gpu_count,
                .advice = "Ask for fewer GPUs, or check that the program is set to use them."},
            "%s %s not used: %zu of the %zu that the job could use", unused.name,
            unused.count > 1 ? "were" : "was", unused.count, run->job_gpu_count);
    group_free(&unused);
}

static double mean_util(const struct run *run, const struct gpu *gpu)
{
    return extent_mean(run_extent(run, &gpu->tracks[GPU_UTIL_PCT]));
}

static void check_uneven(struct findings *findings, const struct run *run)
{
    const struct gpu *most = NULL, *least = NULL;
    double sum = 0;

    for (size_t at = 0; at < run->gpu_count; at++) {
        const struct gpu *gpu = &run->gpus[at];

        if (!gpu->is_used || isnan(mean_util(run, gpu)))
            continue;
        sum += mean_util(run, gpu);
        most = !most || mean_util(run, gpu) > mean_util(run, most) ? gpu : most;
        least = !least || mean_util(run, gpu) < mean_util(run, least) ? gpu : least;
    }
    if (!most || mean_util(run, most) - mean_util(run, least) < UNEVEN_POINTS)
        return;
    double lost =
        run_seconds(run) * (mean_util(run, most) - sum / (double)run->used_gpu_count) / 100;

    if (rules_matter(run, run_seconds(run)))
        findings_add(
            findings, run, NULL,
            (struct finding){
                .rule = "gpu-uneven",
                .lost = lost,
                .advice = "Share the work out evenly, or look for what only the busiest GPU does."},
            "The GPUs were unevenly loaded: GPU %s was %.0f%% busy on average, and GPU %s %.0f%%",
            most->name, mean_util(run, most), least->name, mean_util(run, least));
}

static double is_slowed(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu *gpu = subject;

    return fmin(time_share(run, bin, &gpu->tracks[GPU_SLOWED]), 1 - is_idle(run, bin, gpu));
}

static double is_capped(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu *gpu = subject;

    return track_mean(&gpu->tracks[GPU_CLOCK_MHZ], bin) < capped_clock * gpu->top_clock_mhz
               ? fmin(time_share(run, bin, &gpu->tracks[GPU_CAPPED]), 1 - is_idle(run, bin, gpu)) -
                     is_slowed(run, bin, gpu)
               : 0;
}

static void check_throttled(struct findings *findings, const struct run *run, condition *holds,
                            const char *cause, const char *advice)
{
    struct group group;
    struct episode episode;
    double clock = 0, top = 0;

    if (!gather(run, holds, &group, &episode))
        return;
    for (size_t i = 0; i < group.count; i++) {
        struct episode own = episode_find(run, holds, group.gpus[i], 0);

        clock +=
            episode_mean(&own, run, &group.gpus[i]->tracks[GPU_CLOCK_MHZ]) / (double)group.count;
        top += group.gpus[i]->top_clock_mhz / (double)group.count;
        episode_free(&own);
    }
    bool dropped = clock < 0.99 * top;
    char *clocks =
        dropped ? memory_format(", at %.0f MHz against a best of %.0f MHz", clock, top) : NULL;

    findings_add(findings, run, &episode,
                 (struct finding){.rule = "gpu-throttled",
                                  .advice = advice,
                                  .lost = dropped ? episode.seconds * (1 - clock / top) *
                                                        share_of_used(run, &group)
                                                  : NAN},
                 "%s throttled by %s %s%s", group.name, cause, episode.words, clocks ? clocks : "");
    free(clocks);
    episode_free(&episode);
    group_free(&group);
}

static double is_shared(const struct run *run, size_t bin, const void *subject)
{
    const struct track *others = &((const struct gpu *)subject)->tracks[GPU_OTHERS_MIB];

    return track_mean(others, bin) >= LEAST_OTHERS_MIB
               ? others->bins[bin].covered / period_seconds(grid_bin(&run->grid, bin))
               : 0;
}

static void check_shared(struct findings *findings, const struct run *run)
{
    struct group group;
    struct episode episode;
    double most = 0;

    if (!gather(run, is_shared, &group, &episode))
        return;
    for (size_t i = 0; i < group.count; i++)
        most = fmax(most, run_extent(run, &group.gpus[i]->tracks[GPU_OTHERS_MIB]).peak);
    findings_add(
        findings, run, &episode,
        (struct finding){
            .rule = "gpu-shared",
            .lost = NAN,
            .advice =
                "Utilization and energy include their work. Use a GPU of your own for timings."},
        "Processes outside the job held up to %s on %s %s", humanize_mib(most).text, group.name,
        episode.words);
    episode_free(&episode);
    group_free(&group);
}

void rules_for_gpus(struct findings *findings, const struct run *run)
{
    check_idle(findings, run);
    check_unused(findings, run);
    check_uneven(findings, run);
    check_throttled(findings, run, is_slowed, "heat or the hardware",
                    "Have the cooling and the power supply checked, or use another node.");
    check_throttled(findings, run, is_capped, "the power limit",
                    "Ask whether the limit can be raised; nvidia-smi -q -d POWER shows it.");
    check_shared(findings, run);
}
