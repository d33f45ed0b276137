#include "rules/gpu_group.h"
#include "rules/rules.h"

/* Mean loads in percent. */
constexpr int STARVED_BELOW = 50;
constexpr int LEAST_LOAD = 3;

/* Microseconds to either side of a bin: for a steady load, and for one that comes in bursts. */
constexpr int SHORT_WINDOW = 5 * MICROS;
constexpr int LONG_WINDOW = 30 * MICROS;

/* Both sides must be low, or the edge between a busy and an idle stretch would count. */
static bool is_low_around(const struct run *run, const struct track *load, size_t bin,
                          int64_t window, double highest)
{
    struct period period = grid_bin(&run->grid, bin);
    const struct period sides[] = {{period.start - window, period.end},
                                   {period.start, period.end + window}};

    FOR_EACH (side, &*sides, COUNT(sides)) {
        struct extent extent = track_extent(load, &run->grid, *side);

        if (!(extent_mean(extent) >= LEAST_LOAD && extent_mean(extent) < STARVED_BELOW) ||
            extent.peak > highest)
            return false;
    }
    return true;
}

/* A pause that is longer than the window would count only in part, and is for gpu-idle. */
static bool is_in_long_pause(const struct run *run, const struct track *load, size_t bin)
{
    size_t first = bin, last = bin;

    if (track_mean(load, bin) >= LEAST_LOAD)
        return false;
    while (first > 0 && track_mean(load, first - 1) < LEAST_LOAD)
        first--;
    while (last + 1 < run->grid.count && track_mean(load, last + 1) < LEAST_LOAD)
        last++;
    return grid_bin(&run->grid, last).end - grid_bin(&run->grid, first).start >= LONG_WINDOW;
}

static double is_steadily_low(const struct run *run, size_t bin, const void *gpu)
{
    return is_low_around(run, &((const struct gpu *)gpu)->tracks[METRIC_GPU_UTIL_PCT], bin,
                         SHORT_WINDOW, STARVED_BELOW);
}

static double is_starved(const struct run *run, size_t bin, const void *gpu)
{
    const struct track *load = &((const struct gpu *)gpu)->tracks[METRIC_GPU_UTIL_PCT];

    return is_steadily_low(run, bin, gpu) > 0 ||
           (is_low_around(run, load, bin, LONG_WINDOW, 100) && !is_in_long_pause(run, load, bin));
}

static double seconds_of(const struct run *run, condition *holds)
{
    double seconds = 0;

    for (struct gpu_group group = {0}; gpu_group_next(&group, run, holds);)
        seconds += gpu_group_seconds(&group, run);
    return seconds;
}

static void add_group(struct findings *findings, const struct run *run,
                      const struct gpu_group *group)
{
    struct gpu_delay delay = gpu_group_find_delay(group, run);
    double load = 0, cores = episode_mean(&group->episode, run, run_track(run, METRIC_JOB_CORES));
    AUTO_FREE char *meanwhile = memory_format("%s", delay.meanwhile);

    for (size_t i = 0; i < group->count; i++)
        load += episode_mean(&group->episode, run, &group->gpus[i]->tracks[METRIC_GPU_UTIL_PCT]) /
                100 / (double)group->count;
    /* Then only lone bursts were found, and none of the pauses between them. */
    if (100 * load >= STARVED_BELOW)
        return;
    if (!*meanwhile && !isnan(cores))
        memory_append(&meanwhile, "", ", while %s used %s cores",
                      run->tree_count ? "the job" : "the machine", humanize_number(cores).text);
    findings_add(findings, run, &group->episode, gpu_group_seconds(group, run) * (1 - load),
                 "%s mostly waited %s: %s %s busy%s", group->name, group->episode.phrase,
                 group->holds == is_steadily_low ? "steadily" : "in bursts, on average",
                 humanize_share(load).text, meanwhile)
        ->advice = delay.advice ? delay.advice : findings->rule->advice;
    gpu_group_add_keys(group, findings_last(findings));
}

/* The long window also takes in busy stretches beside a steady one, which would raise its mean. */
static void check(struct findings *findings, const struct run *run)
{
    double starved = seconds_of(run, is_starved);
    condition *holds =
        2 * seconds_of(run, is_steadily_low) >= starved ? is_steadily_low : is_starved;

    for (struct gpu_group group = {0}; starved > 0 && gpu_group_next(&group, run, holds);)
        if (group.episode.seconds * MICROS >= SHORT_WINDOW)
            add_group(findings, run, &group);
}

const struct rule gpu_starved_rule = {
    "gpu-starved", OF_MACHINE, check,
    .advice =
        "Prepare its next work while it computes, as more loader workers do, or give it larger batches."};
