#include "rules/gpu_group.h"
#include "rules/rules.h"

static double is_shared(const struct run *run, size_t bin, const void *subject)
{
    const struct track *others = &((const struct gpu *)subject)->tracks[METRIC_GPU_OTHERS_MIB];

    return track_mean(others, bin) >= LEAST_OTHERS_MIB
               ? others->bins[bin].covered / period_seconds(grid_bin(&run->grid, bin))
               : 0;
}

static void check(struct findings *findings, const struct run *run)
{
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, is_shared);) {
        double most = 0;

        for (size_t i = 0; i < group.count; i++)
            most = fmax(most, run_extent(run, &group.gpus[i]->tracks[METRIC_GPU_OTHERS_MIB]).peak);
        findings_add(findings, run, &group.episode, NAN,
                     "Processes outside the job held up to %s on %s %s", humanize_mib(most).text,
                     group.name, group.episode.phrase);
        gpu_group_add_keys(&group, findings_last(findings));
    }
}

const struct rule gpu_shared_rule = {
    "gpu-shared", OF_MACHINE, check,
    .advice = "Utilization and energy include their work. Use a GPU of your own for timings."};
