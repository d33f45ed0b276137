#include "rules/gpu_group.h"
#include "rules/rules.h"

static const double full_share = 0.95;

/* A moment of it can end a job, so it need not last. */
static void check(struct findings *findings, const struct run *run)
{
    struct gpu_group full = {0};
    double most = 0, total = NAN;

    FOR_EACH (gpu, run->gpus, run->gpu_count) {
        double used = run_extent(run, &gpu->tracks[METRIC_GPU_MIB]).peak;
        double size = track_highest(&gpu->tracks[METRIC_GPU_TOTAL_MIB]);

        if (!gpu->is_used || !(size > 0 && used >= full_share * size))
            continue;
        gpu_group_add(&full, gpu);
        total = used / size > most ? size : total;
        most = fmax(most, used / size);
    }
    if (full.count) {
        findings_add(findings, run, NULL, NAN,
                     "The memory of %s was nearly full: as little as %s of %s was left", full.name,
                     humanize_mib(fmax(1 - most, 0) * total).text, humanize_mib(total).text);
        gpu_group_add_keys(&full, findings_last(findings));
    }
    gpu_group_free(&full);
}

const struct rule gpu_full_rule = {
    "gpu-full", OF_MACHINE, check,
    .advice =
        "Unless the program takes all at its start, as TensorFlow does, a little more will end it. Try smaller batches."};
