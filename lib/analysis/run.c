#include "analysis/run.h"

#include "base/memory.h"

struct period run_step(struct run *run, enum run_log log, struct cadence *cadence, int64_t time)
{
    struct period period = cadence_step(cadence, time);

    track_add(&run->logs[log], &run->grid, period, 1);
    run->interval_seconds =
        fmax(run->interval_seconds, fmin(period_seconds(period), (double)cadence->usual / MICROS));
    return period;
}

void run_absorb(struct run *whole, struct run *part)
{
    tracks_add_part(whole->tracks, &whole->grid, part->tracks, &part->grid);
    whole->job_gpu_count += part->job_gpu_count;
    whole->used_gpu_count += part->used_gpu_count;
    whole->oom_kills = number_sum(whole->oom_kills, part->oom_kills);
    whole->interval_seconds = fmax(whole->interval_seconds, part->interval_seconds);
    whole->cores = number_sum(whole->cores, part->cores);
    whole->machine_mib = number_sum(whole->machine_mib, fmin(part->machine_mib, part->limit_mib));
    for (size_t i = 0; i < part->tree_count; i++)
        *APPEND(whole->trees, whole->tree_count) = part->trees[i];
    part->tree_count = 0;
}

/* Sampling lets a full core read a little over one. */
double run_needed_cores(const struct run *run, const struct track *cores)
{
    return fmax(1, ceil(track_quantile(cores, &run->grid, 0.95) - 0.15));
}

bool run_was_granted_cores(const struct run *run)
{
    return run->cores < track_highest(&run->tracks[METRIC_MACHINE_CORES]) ||
           facts_text(run->facts, "slurm_job");
}

double figure_of_extent(enum figure figure, struct extent extent)
{
    const struct figure_kind *kind = &figure_kinds[figure];

    if (kind->measure == OF_INTEGRAL)
        return extent_integral(extent);
    return metric_kinds[kind->metric].sample == SAMPLE_MEAN ? extent_mean(extent)
                                                            : extent_peak(extent);
}

double run_figure(const struct run *run, enum figure figure)
{
    double value =
        figure_of_extent(figure, run_extent(run, run_track(run, figure_kinds[figure].metric)));

    for (size_t i = 0; i < run->tree_count && figure == FIGURE_PEAK; i++)
        value = fmax(value, run->trees[i].peak_mib);
    return run->tree_count && figure == FIGURE_CORES ? run_mean_cores(run) : value;
}

double run_cpu_seconds(const struct run *run)
{
    double seconds = run->tree_count                   ? 0
                     : run->period.start > run->origin ? NAN
                                                       : facts_number(run->facts, "cpu_s");

    for (size_t i = 0; i < run->tree_count; i++)
        seconds += run->trees[i].cpu_seconds;
    return seconds;
}

void run_free(struct run *run)
{
    for (size_t i = 0; i < run->gpu_count; i++) {
        tracks_free(run->gpus[i].tracks, METRICS);
        free(run->gpus[i].name);
    }
    for (size_t i = 0; i < run->tree_count; i++) {
        free(run->trees[i].rank);
        free(run->trees[i].grower);
    }
    tracks_free(run->tracks, METRICS);
    tracks_free(run->logs, RUN_LOGS);
    free(run->gpus);
    free(run->trees);
    free(run->grid.edges);
}
