#include "rules/rules.h"

/* Seconds, and intervals of the log. */
constexpr int SHORTEST_SILENCE = 2;
constexpr int SILENT_INTERVALS = 3;

static double answered_seconds(const struct gpu *gpu, size_t bin)
{
    const struct track *answers = &gpu->tracks[METRIC_GPU_ANSWERS];

    return answers->bins ? answers->bins[bin].covered : 0;
}

/* It has answered before, and does not now, though the log goes on or nvidia-smi has said why not.
 */
static double is_silent(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu *gpu = subject;
    struct period period = grid_bin(&run->grid, bin);
    double log = (double)period.end / MICROS > gpu->lost_at
                     ? period_seconds(period)
                     : fmin(run->logs[LOG_GPU].bins[bin].covered, period_seconds(period));

    return period.start > gpu->first_answer && answered_seconds(gpu, bin) < log / 2
               ? (log - answered_seconds(gpu, bin)) / period_seconds(period)
               : 0;
}

/* A card that only one rank sees leaves the log when that rank ends. */
static bool may_have_left(const struct run *run, int64_t time, double leeway)
{
    if (!facts_text(run->facts, "gpus_by_rank"))
        return false;
    FOR_EACH (tree, run->trees, run->tree_count)
        if (fabs((double)(tree->period.end - time)) <= leeway * MICROS)
            return true;
    return false;
}

static void check(struct findings *findings, const struct run *run)
{
    bool found = false;

    FOR_EACH (gpu, run->gpus, run->gpu_count) {
        if (!gpu->is_jobs || !gpu->first_answer)
            continue;
        double shortest = fmax(SHORTEST_SILENCE, SILENT_INTERVALS * gpu->interval_seconds);
        struct episode episode = episode_find(run, is_silent, gpu, 0.99 * shortest);

        bool tells_memory =
            track_extent(&gpu->tracks[METRIC_GPU_MIB], &run->grid, episode.longest).covered >
            period_seconds(episode.longest) / 2;

        if (episode.seconds > 0 && !may_have_left(run, episode.longest.start, 2 * shortest)) {
            findings_add(findings, run, &episode, episode.seconds / (double)run->job_gpu_count,
                         "GPU %s was lost: it gave no readings%s %s", gpu->name,
                         tells_memory ? " of its load" : "", episode.phrase);
            finding_add_key(findings_last(findings), "gpu", gpu->name);
            found = true;
        }
        episode_free(&episode);
    }
    if (!found && facts_number(run->facts, "gpu_lost_at") * MICROS <= (double)run->period.end)
        findings_add(findings, run, NULL, NAN,
                     "A GPU of the machine was lost: its driver could not reach it");
}

const struct rule gpu_lost_rule = {
    "gpu-lost", OF_MACHINE, check,
    .advice =
        "Look for Xid errors in dmesg, and have the node checked. What ran on it may have failed."};
