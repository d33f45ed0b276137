
#include "rules/rules.h"

constexpr int LEAST_SWAP_MIB = 64;
constexpr int MANY_FAULTS_PER_S = 100;

static bool is_short_of_memory(const struct run *run, size_t bin)
{
    return run_mean(run, METRIC_USED_MIB, bin) >= 0.85 * run->machine_mib ||
           run_mean(run, METRIC_SPARE_MIB, bin) <= 0.15 * run->limit_mib;
}

/* Idle pages that went to swap long ago cost nothing, and major faults also come of mapped files.
 * It takes all the signs together. */
static double is_swapping(const struct run *run, size_t bin, const void *least_swap)
{
    return is_short_of_memory(run, bin) &&
           run_mean(run, METRIC_SWAP_MIB, bin) >= *(const double *)least_swap + LEAST_SWAP_MIB &&
           !(run_mean(run, METRIC_JOB_FAULTS_PER_S, bin) < MANY_FAULTS_PER_S);
}

static double lowest_peak(const struct track *track, const struct grid *grid)
{
    double lowest = NAN;

    for (size_t bin = 0; bin < grid->count; bin++)
        lowest = fmin(lowest, track_peak(track, bin));
    return lowest;
}

static void check(struct findings *findings, const struct run *run)
{
    const struct track *swap = &run->tracks[METRIC_SWAP_MIB];
    double least = lowest_peak(swap, &run->grid);
    struct episode episode = episode_find(run, is_swapping, &least, 0);
    double faults = episode_mean(&episode, run, &run->tracks[METRIC_JOB_FAULTS_PER_S]);
    AUTO_FREE char *evidence =
        isnan(faults) ? NULL
                      : memory_format(", and the job had %.0f major faults a second", faults);

    if (episode_matters(run, episode.seconds))
        blame_others_memory(findings_add(findings, run, &episode, evidence ? episode.seconds : NAN,
                                         "Memory was short %s: swap in use rose by %s%s",
                                         episode.phrase,
                                         humanize_mib(run_extent(run, swap).peak - least).text,
                                         evidence ? evidence : ""),
                            run, grid_find(&run->grid, episode.longest.end - 1));
    episode_free(&episode);
}

const struct rule swapping_rule = {"swapping", OF_MACHINE, check,
                                   .advice = "Ask for more memory, or hold less at a time."};
