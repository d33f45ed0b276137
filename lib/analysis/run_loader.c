#include "analysis/run_loader.h"

#include "analysis/log_spans.h"
#include "analysis/run_breakdown.h"
#include "analysis/run_programs.h"
#include "analysis/run_totals.h"
#include "analysis/run_tree.h"
#include "analysis/run_waits.h"
#include "base/memory.h"
#include "base/message.h"
#include "runs/logs.h"
#include "runs/pile/pile_listing.h"
#include "runs/run_gpus.h"
#include "series/selection.h"

constexpr int IDLE_BELOW_PCT = 5;

/* Where its processes are not known, a GPU is in use if it was this busy on average, which a
 * desktop does not make it, or has taken this much memory; or if it had a burst of work, unless it
 * is known to have held little. */
constexpr int LEAST_USE_PCT = 5;
constexpr int LEAST_USE_MIB = 128;
constexpr int BURST_PCT = 50;
constexpr int MUCH_MIB = 1024;

/* Logs that are further apart than this many seconds, and than they are long, are of two runs. */
constexpr int LONGEST_PAUSE = 10 * MINUTE;

/* The rows of one sample of GPU processes are stamped within this many microseconds. */
constexpr int ONE_SAMPLE = MICROS / 10;

/* The last sample of a tree is no further than this from its end. */
#define LAST_SAMPLE_SECONDS 0.1

/* The metrics that a series has columns for. */
struct row {
    size_t count, places[METRICS];
    enum metric metrics[METRICS];
    double values[METRICS]; /* of the current row, and NaN for the other metrics */
};

static void row_open(struct row *row, const struct series_reader *reader)
{
    row->count = 0;
    for (enum metric metric = 0; metric < METRICS; metric++) {
        const struct metric_kind *kind = &metric_kinds[metric];

        row->values[metric] = NAN;
        if (!kind->column || strcmp(kind->subject, reader->subject->name) != 0)
            continue;
        row->metrics[row->count] = metric;
        row->places[row->count] = series_find(reader, text_of(kind->column));
        row->count += row->places[row->count] < reader->count;
    }
}

static void row_add(struct row *row, const struct series_reader *reader, const struct run *run,
                    struct track *tracks, struct period period)
{
    for (size_t i = 0; i < row->count; i++) {
        row->values[row->metrics[i]] = series_value(reader, row->places[i]);
        run_add_sample(run, tracks, row->metrics[i], period, row->values[row->metrics[i]]);
    }
}

static bool has_reading(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (!isnan(row->values[row->metrics[i]]))
            return true;
    return false;
}

static double busy_pct_of(const double *values)
{
    double by_cores = 100 * values[METRIC_BUSY_CORES] / values[METRIC_CORES];

    return isfinite(by_cores) ? by_cores : values[METRIC_USER_PCT] + values[METRIC_SYSTEM_PCT];
}

static void read_machine(struct run *run, struct series_reader *reader)
{
    enum run_log log = strcmp(reader->subject->name, "cpu") == 0 ? LOG_CPU : LOG_MEMORY;
    struct cadence cadence = {0};
    struct row row;

    row_open(&row, reader);
    while (series_next(reader)) {
        struct period period = run_step(run, log, &cadence, reader->time);

        row_add(&row, reader, run, run->tracks, period);
        if (log == LOG_CPU && run_is_bare(run))
            run_add_sample(run, run->tracks, METRIC_BUSY_PCT, period, busy_pct_of(row.values));
    }
}

static void read_sensors(struct run *run, struct series_reader *reader)
{
    struct cadence cadence = {0};
    struct row row;

    row_open(&row, reader);
    while (series_next(reader))
        row_add(&row, reader, run, run->tracks, cadence_step(&cadence, reader->time));
}

/* The number of the current row's GPU; -1 if it names none, or the input has failed. */
static int gpu_of_row(struct run *run, struct series_reader *reader, size_t key)
{
    struct text name = series_text(reader, key);
    size_t number = 0;

    while (number < run->gpu_count && !text_is(name, run->gpus[number].name))
        number++;
    if (number == MOST_GPUS)
        input_fail(reader->input, "has more than the limit of %d GPUs", MOST_GPUS);
    if (reader->input->failed || text_is(name, "nan"))
        return -1;
    if (number == run->gpu_count)
        *APPEND(run->gpus, run->gpu_count) = (struct gpu){
            text_copy(name), .least_mib = NAN, .lost_at = facts_number(run->facts, "gpu_lost_at")};
    return (int)number;
}

static void read_gpus(struct run *run, struct series_reader *reader)
{
    size_t key = series_find(reader, text_of("gpu"));
    AUTO_FREE struct cadence *cadences = memory_new(MOST_GPUS, sizeof *cadences);
    struct row row;

    row_open(&row, reader);
    while (series_next(reader)) {
        int number = gpu_of_row(run, reader, key);

        if (number < 0)
            continue;
        struct gpu *gpu = &run->gpus[number];
        struct period period = run_step(run, LOG_GPU, &cadences[number], reader->time);

        row_add(&row, reader, run, gpu->tracks, period);
        double util = row.values[METRIC_GPU_UTIL_PCT];

        /* A GPU that needs a reset still tells its memory. */
        if (has_reading(&row) && (util >= 0 || gpu->util.count == 0)) {
            track_add(&gpu->tracks[METRIC_GPU_ANSWERS], &run->grid, period, 1);
            gpu->interval_seconds = (double)cadences[number].usual / MICROS;
            gpu->first_answer = gpu->first_answer ? gpu->first_answer : reader->time + 1;
        }
        track_add(&gpu->tracks[METRIC_GPU_SLOWED], &run->grid, period,
                  fmax(row.values[METRIC_GPU_HOT_PCT], row.values[METRIC_GPU_BRAKED_PCT]) / 100);
        gpu->least_mib = fmin(gpu->least_mib, row.values[METRIC_GPU_MIB]);

        if (util >= 0) {
            track_add(&gpu->tracks[METRIC_GPU_IDLE], &run->grid, period, util < IDLE_BELOW_PCT);
            fit_add(&gpu->util, 0, util);
        }
    }
}

/* The rows of one GPU's processes at one time. */
struct holding {
    struct cadence cadence;
    struct period period;
    double mib;
};

static void read_gpu_processes(struct run *run, struct series_reader *reader)
{
    const char *owner = reader->origin.keys[ORIGIN_OWNER];
    enum metric metric =
        owner && strcmp(owner, "job") != 0 ? METRIC_GPU_OTHERS_MIB : METRIC_GPU_JOB_MIB;
    size_t key = series_find(reader, text_of("gpu"));
    size_t place = series_find(reader, text_of("mem_used_mib"));
    AUTO_FREE struct holding *holdings = memory_new(MOST_GPUS, sizeof *holdings);

    while (key < reader->count && series_next(reader)) {
        int number = gpu_of_row(run, reader, key);

        if (number < 0)
            continue;
        struct holding *holding = &holdings[number];

        if (!holding->cadence.started || reader->time - holding->cadence.last > ONE_SAMPLE) {
            run_add_sample(run, run->gpus[number].tracks, metric, holding->period, holding->mib);
            holding->period = cadence_step(&holding->cadence, reader->time);
            holding->mib = 0;
        }
        holding->mib += fmax(series_value(reader, place), 0);
    }
    for (size_t i = 0; i < run->gpu_count; i++)
        if (holdings[i].cadence.started)
            run_add_sample(run, run->gpus[i].tracks, metric, holdings[i].period, holdings[i].mib);
}

static void read_metrics(struct run *run, struct series_reader *reader)
{
    output_metrics_read(&run->metrics, reader,
                        run->period.start > run->origin ? run->period.start : INT64_MIN);
}

static const struct subject_reader {
    const char *subjects;
    void (*read)(struct run *run, struct series_reader *reader); /* NULL if only its times count */
} subject_readers[] = {
    {"cpu|memory", read_machine},
    {"cores|machine|io|disks", run_totals_read},
    {"node_sensors", read_sensors},
    {"gpu", read_gpus},
    {"gpu_job", read_gpu_processes},
    {"tree", run_tree_read},
    {"breakdown", run_breakdown_read},
    {"programs", run_programs_read},
    {"waits", run_waits_read},
    {"output_metrics", read_metrics},
    {"output_steps", NULL},
};

/* Returns NULL for a series that tells nothing of a run, and fails it if it is in no folder. */
static const struct subject_reader *choose_reader(const struct series_reader *reader)
{
    for (size_t i = 0; i < COUNT(subject_readers) && reader->subject; i++)
        if (text_among(text_of(reader->subject->name), subject_readers[i].subjects))
            return &subject_readers[i];
    if (!reader->origin.facts)
        input_fail(
            reader->input,
            "has nothing to check; that takes a log or a series of CPUs, memory, disks, GPUs or procmon");
    return NULL;
}

static void read_series(struct series_reader *reader, void *run)
{
    const struct subject_reader *chosen = choose_reader(reader);

    if (chosen && chosen->read)
        chosen->read(run, reader);
}

struct sharing {
    struct run *run;
    const struct series_listeners *listeners;
};

static void share_series(struct series_reader *reader, void *context)
{
    const struct sharing *sharing = context;

    series_share(reader, sharing->listeners, read_series, sharing->run);
}

static void note_span(struct series_reader *reader, void *spans)
{
    struct period period = {INT64_MAX, INT64_MIN};

    for (bool counts = choose_reader(reader); counts && series_next(reader);)
        period = period_around(period, (struct period){reader->time, reader->time});
    log_spans_add(spans, reader->origin.name, period);
}

/* Without its start and end, a run lasts as long as its series. */
static bool find_period(struct run *run, struct operand *machine)
{
    double start = facts_number(run->facts, "start"), from = facts_number(run->facts, "from");
    double end = facts_latest(run->facts);
    struct log_spans spans = {0};
    bool ok = !isnan(start + end) ||
              (logs_keep(machine) && logs_read_machine(machine, note_span, &spans));

    if (!log_spans_close(&spans, LONGEST_PAUSE, &run->period) || !ok)
        return false;
    run->origin = isnan(start) ? run->period.start : llround(start * MICROS);
    run->period.start = isnan(from) ? run->origin : llround(from * MICROS);
    run->period.end = isnan(end) ? run->period.end : llround(end * MICROS);
    if (run->period.start >= run->period.end)
        report(
            facts_are_of_pile(run->facts)
                ? "the logs are of one instant, and a report needs two; log2series shows their values"
                : "the run has no two samples after its start");
    return run->period.start < run->period.end;
}

static bool has_been_used(const struct gpu *gpu)
{
    const struct track *util = &gpu->tracks[METRIC_GPU_UTIL_PCT];
    double most_mib = track_highest(&gpu->tracks[METRIC_GPU_MIB]);
    if (gpu->tracks[METRIC_GPU_JOB_MIB].bins || gpu->tracks[METRIC_GPU_OTHERS_MIB].bins)
        return gpu->tracks[METRIC_GPU_JOB_MIB].bins != NULL;
    return gpu->util.count == 0 || fit_mean(&gpu->util) >= LEAST_USE_PCT ||
           most_mib - gpu->least_mib >= LEAST_USE_MIB ||
           (track_highest(util) >= BURST_PCT && !(most_mib < MUCH_MIB));
}

/* The first sample of a log stands for no time, and its last may come an interval before the end.
 */
static double coverage_of(const struct run *run, const struct track *track)
{
    double seconds = run_extent(run, track).covered;

    return track->bins && run_seconds(run) - seconds > 2 * run->interval_seconds
               ? seconds / run_seconds(run)
               : 1;
}

/* Whether it lacks readings that the other GPUs have. It may have been used then. */
static bool has_gaps(const struct run *run, const struct gpu *gpu)
{
    double usual = run_extent(run, &run->logs[LOG_GPU]).covered / (double)run->gpu_count;

    return gpu->first_answer && run_extent(run, &gpu->tracks[METRIC_GPU_ANSWERS]).covered <
                                    WELL_COVERED * usual - run->interval_seconds;
}

/* Such processes may be the job's, as in a container or behind MPS, unless it was given other
 * cards. */
static void note_outside_work(struct run *run, const struct gpu *gpu)
{
    double util = extent_mean(run_extent(run, &gpu->tracks[METRIC_GPU_UTIL_PCT]));

    if (!gpu->tracks[METRIC_GPU_OTHERS_MIB].bins || gpu->tracks[METRIC_GPU_JOB_MIB].bins ||
        !(util >= IDLE_BELOW_PCT))
        return;
    run->outside_gpu_count += gpu->is_jobs && !gpu->is_used;
    if (gpu->is_jobs || !facts_text(run->facts, "visible_gpus") ||
        facts_text(run->facts, "gpus_by_rank"))
        run->outside_util = fmax(run->outside_util, util);
}

static void add_up_gpus(struct run *run)
{
    const char *list = facts_text(run->facts, "gpus");
    struct key_filter given = {.values = text_of(list ? list : ""), .negated = !list};
    const char *visible = facts_text(run->facts, "visible_gpus");

    run->lacks_gpus = !run->gpu_count && visible && run_gpus_count(text_of(visible));

    for (size_t at = 0; at < run->gpu_count; at++) {
        struct gpu *gpu = &run->gpus[at], own = run_own_part_of_gpu(run, gpu);

        gpu->is_jobs = key_filter_passes(&given, text_of(gpu->name));
        gpu->is_used = gpu->is_jobs && (has_been_used(gpu) || has_gaps(run, gpu));
        run->job_gpu_count += gpu->is_jobs;
        run->used_gpu_count += gpu->is_used;
        run->working_gpu_count +=
            gpu->is_used && !(track_highest(&gpu->tracks[METRIC_GPU_UTIL_PCT]) < IDLE_BELOW_PCT);
        for (enum figure figure = FIGURE_GPU_UTIL; figure <= FIGURE_ENERGY_EACH && gpu->is_jobs;
             figure++)
            run->least_covered[figure] =
                fmin(run->least_covered[figure],
                     coverage_of(run, &gpu->tracks[figure_kinds[figure].metric]));
        note_outside_work(run, gpu);
        if (gpu->is_jobs)
            tracks_add_part(run->tracks, &run->grid, own.tracks, &run->grid);
    }
}

/* Before format 4: ranks share pages too. Together they cannot hold more than the machine has in
 * use, or may. */
static void bound_ranks(struct run *run)
{
    struct extent *bins = run->tracks[METRIC_JOB_MIB].bins;

    for (size_t at = 0; bins && run->tree_count > 1 && run->trees->sums_rss && at < run->grid.count;
         at++) {
        double most = fmin(1.1 * track_peak(&run->tracks[METRIC_USED_MIB], at), run->limit_mib);

        bins[at].integral = fmin(bins[at].integral, most * bins[at].covered);
        bins[at].peak = fmin(bins[at].peak, most);
    }
}

/* A machine's run ends with its last rank, so if no tree lasts as long, their logs have stopped. */
static void find_cut_trees(struct run *run)
{
    const char *ranks = facts_text(run->facts, "cut_ranks");
    double missing = INFINITY;

    for (size_t i = 0; i < run->tree_count; i++)
        missing = fmin(missing,
                       period_seconds((struct period){run->trees[i].period.end, run->period.end}));
    FOR_EACH (tree, run->trees, run->tree_count) {
        bool is_named =
            tree->rank && ranks &&
            key_filter_passes(&(struct key_filter){.values = text_of(ranks)}, text_of(tree->rank));

        tree->unseen =
            is_named ? period_seconds((struct period){tree->period.end, run->period.end}) : missing;
        tree->unseen = tree->unseen > LAST_SAMPLE_SECONDS ? tree->unseen : 0;
        tree->is_cut = is_named || missing >= run_shortest_hole(run);
        if (tree->is_cut && tree->period.end < run->cut_at)
            run->cut_at = tree->period.end;
    }
}

bool run_load(struct run *run, struct operand *machine, const struct marks *marks,
              const struct series_listeners *listeners)
{
    *run = (struct run){
        &machine->facts,    marks,
        .cores = NAN,       .limit_mib = facts_number(&machine->facts, "slurm_mem_mib"),
        .oom_kills = NAN,   .outside_util = NAN,
        .cut_at = INT64_MAX};
    for (int i = 0; i < FIGURES; i++)
        run->least_covered[i] = 1;
    if (!find_period(run, machine))
        return false;
    grid_open(&run->grid, run->period, marks);
    bool ok = logs_read_machine(machine, share_series, &(struct sharing){run, listeners});

    bound_ranks(run);
    find_cut_trees(run);
    add_up_gpus(run);
    run->least_covered[FIGURE_CORES] = coverage_of(
        run,
        &run->tracks[run->tracks[METRIC_BUSY_CORES].bins ? METRIC_BUSY_CORES : METRIC_BUSY_PCT]);
    run->least_covered[FIGURE_PEAK] = coverage_of(run, &run->tracks[METRIC_USED_MIB]);
    if (machine->host_count)
        run->limit_mib = NAN;
    run->cores = fmin(run->cores, track_highest(&run->tracks[METRIC_CORES]));
    run->machine_mib = fmax(track_highest(&run->tracks[METRIC_MACHINE_MIB]),
                            facts_number(run->facts, "memory_mib"));
    return ok;
}
