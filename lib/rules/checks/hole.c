
#include "rules/rules.h"

static double is_missing(const struct run *run, size_t bin, const void *subject)
{
    const struct track *log = subject;
    double share = 1 - log->bins[bin].covered / period_seconds(grid_bin(&run->grid, bin));

    return share > 0.01 ? share : 0;
}

static void check(struct findings *findings, const struct run *run)
{
    static const char *const names[RUN_LOGS] = {"CPUs", "memory", "the job's processes", "GPUs"};
    struct episode worst = {0};
    AUTO_FREE char *list = NULL;

    for (int log = 0; log < RUN_LOGS; log++) {
        if (!run->logs[log].bins)
            continue;
        struct episode episode =
            episode_find(run, is_missing, &run->logs[log], run_shortest_hole(run));

        if (episode.seconds > 0)
            memory_append(&list, ", ", "%s for %s", names[log],
                          humanize_seconds(episode.seconds).text);
        episode_free(episode.seconds > worst.seconds ? &worst : &episode);
        worst = episode.seconds > worst.seconds ? episode : worst;
    }
    if (list)
        findings_add(findings, run, &worst, NAN, "The recording has no samples of %s", list);
    episode_free(&worst);
}

const struct rule hole_rule = {
    "hole", OF_MACHINE, check,
    .advice =
        "Figures from those logs leave that time out. The machine may have slept, hung or been restarted, or a collector died."};
