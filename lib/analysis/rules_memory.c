#include <stdlib.h>

#include "analysis/rules.h"
#include "base/memory.h"

enum { LEAST_SWAP_MIB = 64, MANY_FAULTS_PER_S = 100 };

static const char look_for_a_leak[] =
    "Look for a leak, or for a list or cache that gains something with each step.";

static struct phrase rate_words(double mib_per_s, double seconds, const char **unit)
{
    *unit = seconds >= HOUR ? "an hour" : seconds >= 2 * MINUTE ? "a minute" : "a second";
    return humanize_mib(mib_per_s * (seconds >= HOUR ? HOUR : seconds >= 2 * MINUTE ? MINUTE : 1));
}

/* `seconds_left` until the limit count from the end of the growth. */
static void add_growth(struct findings *findings, const struct run *run, const char *rule,
                       const char *whose, const struct growth *growth, double seconds_left,
                       const char *limit)
{
    const char *unit;
    struct phrase rate = rate_words(growth->mib_per_s, run_seconds(run), &unit);
    double left =
        seconds_left - period_seconds((struct period){growth->period.end, run->period.end});
    char *outlook = isnan(left) ? NULL
                    : left > 0
                        ? memory_format(". At that pace, memory in use reaches %s in another %s",
                                        limit, humanize_seconds(left).text)
                        : memory_format(", up to %s", limit);

    findings_add(findings, run, NULL,
                 (struct finding){.rule = rule,
                                  .lost = NAN,
                                  .rate = growth->mib_per_s,
                                  .period = growth->period,
                                  .advice = look_for_a_leak},
                 "%s grew steadily by %s %s, from %s to %s%s", whose, rate.text, unit,
                 humanize_mib(growth->first_mib).text, humanize_mib(growth->last_mib).text,
                 outlook ? outlook : "");
    free(outlook);
}

static void add_host_growth(struct findings *findings, const struct run *run, const char *whose,
                            const struct growth *growth)
{
    size_t bin = grid_find(&run->grid, growth->period.end);
    double in_cgroup = track_mean(&run->tracks[TRACK_SPARE_MIB], bin);
    double in_machine = run->machine_mib - track_mean(&run->tracks[TRACK_USED_MIB], bin);
    bool limited = in_cgroup < in_machine || (isnan(in_machine) && in_cgroup >= 0);
    char *limit = memory_format(limited ? "the limit of %s" : "the machine's %s",
                                humanize_mib(limited ? run->limit_mib : run->machine_mib).text);

    double together = 0;

    for (size_t i = 0; i < run->tree_count; i++)
        together += run->trees[i].growth.mib_per_s;
    add_growth(findings, run, "memory-growth", whose, growth,
               (limited ? in_cgroup : in_machine) / fmax(together, growth->mib_per_s), limit);
    free(limit);
}

static void check_host_growth(struct findings *findings, const struct run *run)
{
    struct growth growth = growth_find(&run->tracks[TRACK_USED_MIB], &run->grid, run->period);

    if (!run->tree_count && growth.mib_per_s > 0)
        add_host_growth(findings, run, "The machine's memory in use", &growth);
    for (size_t at = 0; at < run->tree_count; at++) {
        const struct tree *tree = &run->trees[at];

        if (!(tree->growth.mib_per_s > 0))
            continue;
        char *whose = tree->rank ? memory_format("The memory of rank %s", tree->rank)
                                 : memory_format("The job's memory");

        if (tree->grower)
            memory_append(&whose, "", ", most of all in %s,", tree->grower);
        add_host_growth(findings, run, whose, &tree->growth);
        free(whose);
    }
}

static void check_gpu_growth(struct findings *findings, const struct run *run)
{
    for (size_t at = 0; at < run->gpu_count; at++) {
        const struct gpu *gpu = &run->gpus[at];

        const struct track *all = &gpu->tracks[GPU_MIB], *own = &gpu->tracks[GPU_JOB_MIB];
        struct growth growth = growth_find(own->bins ? own : all, &run->grid, run->period);

        if (!gpu->is_used || !(growth.mib_per_s > 0))
            continue;
        char *whose = memory_format(
            "%s on GPU %s", own->bins ? "The job's memory" : "The memory in use", gpu->name);
        char *limit = memory_format("the GPU's %s", humanize_mib(gpu->total_mib).text);

        add_growth(findings, run, "gpu-growth", whose, &growth,
                   (gpu->total_mib - track_mean(all, grid_find(&run->grid, growth.period.end))) /
                       growth.mib_per_s,
                   limit);
        free(whose);
        free(limit);
    }
}

static bool is_short_of_memory(const struct run *run, size_t bin)
{
    return track_mean(&run->tracks[TRACK_USED_MIB], bin) >= 0.85 * run->machine_mib ||
           track_mean(&run->tracks[TRACK_SPARE_MIB], bin) <= 0.15 * run->limit_mib;
}

/* Idle pages that went to swap long ago cost nothing, and major faults also come of mapped files.
 * It takes all the signs together. */
static double is_swapping(const struct run *run, size_t bin, const void *least_swap)
{
    return is_short_of_memory(run, bin) &&
           track_mean(&run->tracks[TRACK_SWAP_MIB], bin) >=
               *(const double *)least_swap + LEAST_SWAP_MIB &&
           !(track_mean(&run->tracks[TRACK_JOB_MAJOR_FAULTS_PER_S], bin) < MANY_FAULTS_PER_S);
}

static void check_swapping(struct findings *findings, const struct run *run)
{
    const struct track *swap = &run->tracks[TRACK_SWAP_MIB];
    double least = track_quantile(swap, &run->grid, 1e-9);
    struct episode episode = episode_find(run, is_swapping, &least, 0);
    double faults = episode_mean(&episode, run, &run->tracks[TRACK_JOB_MAJOR_FAULTS_PER_S]);
    char *evidence = isnan(faults)
                         ? NULL
                         : memory_format(", and the job had %.0f major faults a second", faults);

    if (rules_matter(run, episode.seconds))
        findings_add(findings, run, &episode,
                     (struct finding){.rule = "swapping",
                                      .lost = evidence ? episode.seconds : NAN,
                                      .advice = "Ask for more memory, or hold less at a time."},
                     "Memory was short %s: swap in use rose by %s%s", episode.words,
                     humanize_mib(run_extent(run, swap).peak - least).text,
                     evidence ? evidence : "");
    free(evidence);
    episode_free(&episode);
}

static void check_kills(struct findings *findings, const struct run *run)
{
    if (run->oom_kills >= 1)
        findings_add(
            findings, run, NULL,
            (struct finding){.rule = "out-of-memory",
                             .lost =
                                 facts_number(&run->facts, "status") > 0 ? run_seconds(run) : NAN,
                             .advice = "Ask for more memory, or hold less at a time."},
            "The kernel killed %.0f process%s in the job's cgroup for lack of memory; the job had up to %s of %s",
            run->oom_kills, run->oom_kills > 1 ? "es" : "", humanize_mib(run_peak_mib(run)).text,
            humanize_mib(fmin(run->limit_mib, run->machine_mib)).text);
}

void rules_for_memory(struct findings *findings, const struct run *run)
{
    check_host_growth(findings, run);
    check_gpu_growth(findings, run);
    check_swapping(findings, run);
    check_kills(findings, run);
}
