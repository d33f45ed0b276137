#include "rules/gpu_group.h"
#include "rules/rules.h"

/* A job that uses no GPU, on a machine that happens to have some, has not wasted them. */
static void check(struct findings *findings, const struct run *run)
{
    struct gpu_group unused = {0};

    FOR_EACH (gpu, run->gpus, run->gpu_count) {
        if (gpu->is_jobs && !gpu->is_used && !gpu->tracks[METRIC_GPU_OTHERS_MIB].bins &&
            episode_matters(run, run_extent(run, &gpu->tracks[METRIC_GPU_IDLE]).integral))
            gpu_group_add(&unused, gpu);
    }
    if (unused.count && (run->used_gpu_count || facts_text(run->facts, "visible_gpus"))) {
        findings_add(findings, run, NULL,
                     run_seconds(run) * (double)unused.count / (double)run->job_gpu_count,
                     "%s %s not used: %zu of the %zu that the job could use", unused.name,
                     unused.count > 1 ? "were" : "was", unused.count, run->job_gpu_count);
        gpu_group_add_keys(&unused, findings_last(findings));
    }
    gpu_group_free(&unused);
}

const struct rule gpu_unused_rule = {
    "gpu-unused", OF_MACHINE, check,
    .advice = "Ask for fewer GPUs, or check that the program is set to use them."};
