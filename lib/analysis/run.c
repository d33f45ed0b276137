#include "analysis/run.h"

#include "base/memory.h"

struct period run_step(struct run *run, enum run_log log, struct cadence *cadence, int64_t time)
{
    struct period period = cadence_step(cadence, time);

    track_add(&run->logs[log], &run->grid, period, 1);
    run->interval_seconds = larger(
        run->interval_seconds, smaller(period_seconds(period), (double)cadence->usual / MICROS));
    return period;
}

void run_absorb(struct run *whole, struct run *part)
{
    tracks_add_part(whole->tracks, &whole->grid, part->tracks, &part->grid);
    whole->job_gpu_count += part->job_gpu_count;
    whole->used_gpu_count += part->used_gpu_count;
    whole->working_gpu_count += part->working_gpu_count;
    whole->outside_gpu_count += part->outside_gpu_count;
    whole->lacks_gpus |= part->lacks_gpus;
    whole->outside_util = fmax(whole->outside_util, part->outside_util);
    whole->cut_at = part->cut_at < whole->cut_at ? part->cut_at : whole->cut_at;
    for (int i = 0; i < FIGURES; i++)
        whole->least_covered[i] = fmin(whole->least_covered[i], part->least_covered[i]);
    whole->oom_kills = number_sum(whole->oom_kills, part->oom_kills);
    whole->interval_seconds = fmax(whole->interval_seconds, part->interval_seconds);
    whole->cores = number_sum(whole->cores, part->cores);
    whole->machine_mib = number_sum(whole->machine_mib, fmin(part->machine_mib, part->limit_mib));
    for (size_t i = 0; i < part->tree_count; i++)
        *APPEND(whole->trees, whole->tree_count) = part->trees[i];
    part->tree_count = 0;
    activity_absorb(&whole->activity, &part->activity);
}

/* A card that MIG has divided tells no load, and its power is that of all its instances. */
struct gpu run_own_part_of_gpu(const struct run *run, const struct gpu *gpu)
{
    struct gpu own = *gpu;

    if (own.tracks[METRIC_GPU_OTHERS_MIB].bins || !own.tracks[METRIC_GPU_MIB].bins)
        own.tracks[METRIC_GPU_MIB] = own.tracks[METRIC_GPU_JOB_MIB];
    if (gpu->util.count == 0 && facts_text(run->facts, "format") && !run_is_bare(run))
        own.tracks[METRIC_GPU_WATTS] = (struct track){0};
    return own;
}

/* It goes by the peaks of the bins, as their means would hide bursts in a long run. Sampling lets a
 * full core read a little over one. */
double run_needed_cores(const struct run *run, const struct track *cores)
{
    constexpr int MOST_CORES = 8192;
    AUTO_FREE double *seconds = memory_new(MOST_CORES + 1, sizeof *seconds);
    double left = 0;
    size_t needed = 1;

    for (size_t at = 0; cores->bins && at < run->grid.count; at++) {
        double count = cores->bins[at].peak - 0.15;

        seconds[count <= 1           ? 1
                : count < MOST_CORES ? (size_t)ceil(count)
                                     : MOST_CORES] += cores->bins[at].covered;
        left += 0.95 * cores->bins[at].covered;
    }
    for (left -= seconds[1]; left > 0 && needed < MOST_CORES;)
        left -= seconds[++needed];
    return (double)needed;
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
    if (figure_kinds[figure].measure == OF_INTEGRAL && facts_text(run->facts, "guessed_interval"))
        return NAN;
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

/* A tree whose log stops early counts with its mean until then. */
double run_mean_cores(const struct run *run)
{
    double seconds = run->tree_count ? 0 : run_cpu_seconds(run);

    FOR_EACH (tree, run->trees, run->tree_count)
        seconds += tree->cpu_seconds *
                   (tree->unseen > 0 ? 1 + tree->unseen / period_seconds(tree->period) : 1);
    return run_seconds(run) < 0.05 || !isfinite(seconds) ? NAN : seconds / run_seconds(run);
}

double run_coverage(const struct run *run, enum figure figure)
{
    double least = 1;

    if (!run->tree_count || (figure != FIGURE_CORES && figure != FIGURE_PEAK))
        return run->least_covered[figure];
    /* CPU time is counted through a hole. */
    FOR_EACH (tree, run->trees, run->tree_count) {
        double seconds = period_seconds(tree->period);

        if (seconds + tree->unseen > run->interval_seconds)
            least = fmin(least, (figure == FIGURE_CORES ? seconds : tree->covered) /
                                    (seconds + tree->unseen));
    }
    return least;
}

/* Whether so many MiB are more than a figure of memory may be off by. */
static bool matters(double difference, double mib)
{
    return difference > fmax(LEAST_DOUBT_MIB, mib / 10);
}

double run_possible_mib(const struct run *run, struct period period, double mib)
{
    double most =
        extent_peak(track_extent(&run->tracks[METRIC_JOB_POSSIBLE_MIB], &run->grid, period));

    return matters(most - mib, mib) ? most : NAN;
}

double run_memory_doubt(const struct run *run)
{
    double doubt = fmax(facts_number(run->facts, "memory_doubt_mib"), 0);

    FOR_EACH (tree, run->trees, run->tree_count)
        doubt += tree->sums_rss ? fmax(tree->peak_mib - tree->largest_mib, 0) : 0;
    return matters(doubt, run_figure(run, FIGURE_PEAK)) ? doubt : 0;
}

const char *run_find_client(const struct run *run)
{
    FOR_EACH (tree, run->trees, run->tree_count)
        if (tree->client)
            return tree->client;
    return NULL;
}

const struct tree *run_ulimited_tree(const struct run *run)
{
    const struct tree *nearest = NULL;

    FOR_EACH (tree, run->trees, run->tree_count)
        if (tree->ulimit_used_mib / tree->ulimit_mib >
            (nearest ? nearest->ulimit_used_mib / nearest->ulimit_mib : 0))
            nearest = tree;
    return nearest;
}

/* A ulimit is of each process, and so the job's only if one has nearly all of that. */
double run_memory_limit(const struct run *run)
{
    const struct tree *tree = run_ulimited_tree(run);
    bool is_jobs = tree && tree->largest_mib + 32 >= 0.9 * run_figure(run, FIGURE_PEAK);

    return fmin(fmin(run->limit_mib, run->machine_mib), is_jobs ? tree->ulimit_mib : NAN);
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
        free(run->trees[i].client);
    }
    tracks_free(run->tracks, METRICS);
    tracks_free(run->logs, RUN_LOGS);
    activity_free(&run->activity);
    output_metrics_free(&run->metrics);
    free(run->busiest_disk);
    free(run->gpus);
    free(run->trees);
    free(run->grid.edges);
    free(run->grid.parts);
}
