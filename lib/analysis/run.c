#include "analysis/run.h"

#include <stdlib.h>

#include "analysis/run_series.h"
#include "analysis/sources.h"
#include "base/memory.h"
#include "base/message.h"
#include "series/selection.h"

/* Where its processes are not known, a GPU is in use if it was this busy on average, which a
 * desktop does not make it, or has taken this much memory. */
enum { LEAST_USE_PCT = 5, LEAST_USE_MIB = 128 };

enum pass { PASS_FACTS, PASS_PERIOD, PASS_TRACKS };

static void widen_period(struct run *run, struct series_reader *reader)
{
    while (series_next(reader)) {
        run->period.start = reader->time < run->period.start ? reader->time : run->period.start;
        run->period.end = reader->time > run->period.end ? reader->time : run->period.end;
    }
}

static void read_series(struct run *run, const struct source_file *file, struct input *input,
                        enum pass pass)
{
    struct series_reader reader;

    if (!series_open(&reader, input, NULL, 0))
        return;
    run_series_reader *read = run_series_reader_for(&reader);

    if (marks_recognise(&reader)) {
        if (pass == PASS_FACTS)
            marks_read(&run->marks, &reader);
    } else if (!read && file->named) {
        input_fail(input, "is no series of mpstat2parsed --summary, meminfo2used, smi2series, "
                          "gpumemfilter --series, procmon or log2marks");
    } else if (read && pass != PASS_FACTS) {
        (pass == PASS_PERIOD ? widen_period : read)(run, &reader);
    }
    series_close(&reader);
}

static bool read_all(struct run *run, const struct sources *sources, enum pass pass)
{
    for (size_t i = 0; i < sources->count; i++) {
        struct input input;

        if (!sources_open(&sources->files[i], &input))
            return false;
        if (!facts_recognise(&input))
            read_series(run, &sources->files[i], &input, pass);
        else if (pass == PASS_FACTS)
            facts_read(&run->facts, &input);
        input_close(&input);
        if (input.failed)
            return false;
    }
    return true;
}

/* Without its start and end, a run lasts as long as its series. */
static bool find_period(struct run *run, const struct sources *sources)
{
    double start = facts_number(&run->facts, "start"), from = facts_number(&run->facts, "from");
    double end = facts_latest(&run->facts);

    run->period = (struct period){INT64_MAX, INT64_MIN};
    if (isnan(start + end) && !read_all(run, sources, PASS_PERIOD))
        return false;
    run->origin = isnan(start) ? run->period.start : llround(start * MICROS);
    run->period.start = isnan(from) ? run->origin : llround(from * MICROS);
    run->period.end = isnan(end) ? run->period.end : llround(end * MICROS);
    if (run->period.start >= run->period.end)
        report("the run has no two samples after its start");
    return run->period.start < run->period.end;
}

static bool has_been_used(const struct gpu *gpu)
{
    if (gpu->tracks[GPU_JOB_MIB].bins || gpu->tracks[GPU_OTHERS_MIB].bins)
        return gpu->tracks[GPU_JOB_MIB].bins != NULL;
    return fit_mean(&gpu->util) >= LEAST_USE_PCT || gpu->most_mib - gpu->least_mib >= LEAST_USE_MIB;
}

static void add_up_gpus(struct run *run)
{
    const char *list = facts_text(&run->facts, "gpus");
    struct key_filter given = {.values = text_of(list ? list : ""), .negated = !list};

    for (size_t at = 0; at < run->gpu_count; at++) {
        struct gpu *gpu = &run->gpus[at];

        gpu->is_jobs = key_filter_passes(&given, text_of(gpu->name));
        gpu->is_used = gpu->is_jobs && has_been_used(gpu);
        run->job_gpu_count += gpu->is_jobs;
        run->used_gpu_count += gpu->is_used;
        run->gauged_gpu_count += gpu->is_jobs && gpu->tracks[GPU_UTIL_PCT].bins;
        run->metered_gpu_count += gpu->is_jobs && gpu->tracks[GPU_WATTS].bins;
    }
    for (size_t at = 0; at < run->gpu_count; at++) {
        const struct gpu *gpu = &run->gpus[at];

        bool shared = gpu->tracks[GPU_OTHERS_MIB].bins;

        if (!gpu->is_jobs)
            continue;
        run->gpu_total_mib = number_sum(run->gpu_total_mib, gpu->total_mib);
        track_add_track(&run->tracks[TRACK_GPU_UTIL_PCT], &run->grid, &gpu->tracks[GPU_UTIL_PCT],
                        1 / fmax((double)run->gauged_gpu_count, 1));
        track_add_track(&run->tracks[TRACK_GPU_MIB], &run->grid,
                        &gpu->tracks[shared ? GPU_JOB_MIB : GPU_MIB], 1);
        track_add_track(&run->tracks[TRACK_GPU_WATTS], &run->grid, &gpu->tracks[GPU_WATTS], 1);
    }
}

/* Ranks share pages too. Together they cannot hold more than the machine has in use, or may. */
static void bound_ranks(struct run *run)
{
    struct bin *bins = run->tracks[TRACK_JOB_MIB].bins;

    for (size_t at = 0; bins && run->tree_count > 1 && at < run->grid.count; at++) {
        float most =
            (float)fmin(1.1 * track_peak(&run->tracks[TRACK_USED_MIB], at), run->limit_mib);

        bins[at].integral = fminf(bins[at].integral, most * bins[at].covered);
        bins[at].peak = fminf(bins[at].peak, most);
    }
}

bool run_load(struct run *run, char *const *paths)
{
    struct sources sources;

    *run = (struct run){.listed_cores = NAN,
                        .machine_cores = NAN,
                        .quota_cores = NAN,
                        .machine_mib = NAN,
                        .limit_mib = NAN,
                        .gpu_total_mib = NAN,
                        .oom_kills = NAN};
    bool ok = sources_find(&sources, paths) && read_all(run, &sources, PASS_FACTS) &&
              find_period(run, &sources);

    if (ok) {
        grid_open(&run->grid, run->period, &run->marks);
        ok = read_all(run, &sources, PASS_TRACKS);
        bound_ranks(run);
        add_up_gpus(run);
        run->cores = fmin(run->listed_cores, run->quota_cores);
        run->machine_mib = fmax(run->machine_mib, facts_number(&run->facts, "memory_mib"));
    }
    sources_free(&sources);
    return ok;
}

void run_absorb(struct run *whole, struct run *part)
{
    static const enum run_track sums[] = {TRACK_BUSY_CORES, TRACK_USED_MIB,         TRACK_JOB_CORES,
                                          TRACK_JOB_MIB,    TRACK_JOB_IO_MIB_PER_S, TRACK_GPU_MIB,
                                          TRACK_GPU_WATTS};
    struct track *util = &whole->tracks[TRACK_GPU_UTIL_PCT];

    for (size_t i = 0; i < COUNT(sums); i++)
        track_add_foreign(&whole->tracks[sums[i]], &whole->grid, &part->tracks[sums[i]],
                          &part->grid, 1);
    whole->job_gpu_count += part->job_gpu_count;
    whole->metered_gpu_count += part->metered_gpu_count;
    whole->used_gpu_count += part->used_gpu_count;
    whole->gauged_gpu_count += part->gauged_gpu_count;
    if (part->gauged_gpu_count) {
        double share = (double)part->gauged_gpu_count / (double)whole->gauged_gpu_count;

        track_add_track(util, &whole->grid, util, -share);
        track_add_foreign(util, &whole->grid, &part->tracks[TRACK_GPU_UTIL_PCT], &part->grid,
                          share);
    }
    whole->oom_kills = number_sum(whole->oom_kills, part->oom_kills);
    whole->interval_seconds = fmax(whole->interval_seconds, part->interval_seconds);
    whole->cores = number_sum(whole->cores, part->cores);
    whole->machine_mib = number_sum(whole->machine_mib, fmin(part->machine_mib, part->limit_mib));
    whole->gpu_total_mib = number_sum(whole->gpu_total_mib, part->gpu_total_mib);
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
    return run->cores < run->machine_cores || facts_text(&run->facts, "slurm_job");
}

double run_peak_mib(const struct run *run)
{
    double peak = extent_peak(run_extent(run, run_memory(run)));

    for (size_t i = 0; i < run->tree_count; i++)
        peak = fmax(peak, run->trees[i].peak_mib);
    return peak;
}

double run_cpu_seconds(const struct run *run)
{
    double seconds = run->tree_count                   ? 0
                     : run->period.start > run->origin ? NAN
                                                       : facts_number(&run->facts, "cpu_s");

    for (size_t i = 0; i < run->tree_count; i++)
        seconds += run->trees[i].cpu_seconds;
    return seconds;
}

static void free_tracks(struct track *tracks, size_t count)
{
    while (count--)
        free(tracks[count].bins);
}

void run_free(struct run *run)
{
    for (size_t i = 0; i < run->gpu_count; i++) {
        free_tracks(run->gpus[i].tracks, GPU_TRACKS);
        free(run->gpus[i].name);
    }
    for (size_t i = 0; i < run->tree_count; i++) {
        free(run->trees[i].rank);
        free(run->trees[i].grower);
    }
    free_tracks(run->tracks, RUN_TRACKS);
    free_tracks(run->logs, RUN_LOGS);
    free(run->gpus);
    free(run->trees);
    free(run->grid.edges);
    marks_free(&run->marks);
    facts_free(&run->facts);
}
