#include "rules/gpu_group.h"
#include "rules/rules.h"

/* In percent. */
constexpr int LEAST_BUSY = 80;
constexpr int FEW_SMS = 20;

/* "Busy" says only that some kernel ran, on however few of the SMs. */
static double is_sparse(const struct run *run, size_t bin, const void *subject)
{
    const struct track *tracks = ((const struct gpu *)subject)->tracks;

    (void)run;
    return track_mean(&tracks[METRIC_GPU_UTIL_PCT], bin) >= LEAST_BUSY &&
           track_mean(&tracks[METRIC_GPU_SM_PCT], bin) < FEW_SMS;
}

static void check(struct findings *findings, const struct run *run)
{
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, is_sparse);) {
        double active = 0;

        for (size_t i = 0; i < group.count; i++)
            active = fmax(
                active,
                episode_mean(&group.episode, run, &group.gpus[i]->tracks[METRIC_GPU_SM_PCT]) / 100);
        findings_add(findings, run, &group.episode, gpu_group_seconds(&group, run) * (1 - active),
                     "%s seemed busy %s, but only %s of the SMs had work", group.name,
                     group.episode.phrase, humanize_share(active).text);
        gpu_group_add_keys(&group, findings_last(findings));
    }
}

const struct rule gpu_sparse_rule = {
    "gpu-sparse", OF_MACHINE, check,
    .advice =
        "Its kernels are small, or only copy or wait for other GPUs. Try larger batches, or a share of a GPU."};
