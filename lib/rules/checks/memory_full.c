#include "rules/rules.h"

static const double full_share = 0.9;

/* The kernel's own estimate of what is left counts, where a log has it. */
static double share_in_use(const struct run *run, size_t bin)
{
    double available = run_mean(run, METRIC_AVAILABLE_MIB, bin);

    return (isnan(available) ? run_mean(run, METRIC_USED_MIB, bin) : run->machine_mib - available) /
           run->machine_mib;
}

static double is_full(const struct run *run, size_t bin, const void *subject)
{
    (void)subject;
    return share_in_use(run, bin) >= full_share;
}

/* A moment of it can kill a process, so it need not last. */
static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, is_full, NULL, 0);
    double most = 0;

    for (size_t bin = 0; bin < run->grid.count; bin++)
        most = fmax(most, share_in_use(run, bin));
    if (run_is_bare(run) && episode.seconds > 0)
        findings_add(findings, run, &episode, NAN,
                     "The machine's memory was nearly full %s: as little as %s of %s was left",
                     episode.phrase, humanize_mib(fmax(1 - most, 0) * run->machine_mib).text,
                     humanize_mib(run->machine_mib).text);
    episode_free(&episode);
}

const struct rule memory_full_rule = {
    "memory-full", OF_MACHINE, check, .folds_under = "swapping",
    .advice =
        "A little more, and the kernel swaps or kills a process. Hold less at a time, or use a larger machine."};
