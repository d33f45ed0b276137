
#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    FOR_EACH (gpu, run->gpus, run->gpu_count) {
        double total = track_highest(&gpu->tracks[METRIC_GPU_TOTAL_MIB]);
        const struct track *all = &gpu->tracks[METRIC_GPU_MIB],
                           *own = &gpu->tracks[METRIC_GPU_JOB_MIB];
        struct growth growth = growth_find(own->bins ? own : all, &run->grid, run->period);

        if (!gpu->is_used || !(growth.mib_per_s > 0))
            continue;
        AUTO_FREE char *whose = memory_format(
            "%s on GPU %s", own->bins ? "The job's memory" : "The memory in use", gpu->name);
        AUTO_FREE char *limit = memory_format("the GPU's %s", humanize_mib(total).text);

        leak_add(findings, run, whose, &growth,
                 (total - track_mean(all, grid_find(&run->grid, growth.period.end))) /
                     growth.mib_per_s,
                 limit);
        finding_add_key(findings_last(findings), "gpu", gpu->name);
    }
}

const struct rule gpu_growth_rule = {"gpu-growth", OF_MACHINE, check, .advice = LEAK_ADVICE};
