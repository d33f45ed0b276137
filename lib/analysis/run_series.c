#include "analysis/run_series.h"

#include <stdlib.h>

#include "analysis/rows.h"
#include "analysis/run_tree.h"
#include "base/memory.h"

enum { IDLE_BELOW_PCT = 5, MOST_GPUS = 1024 };

static bool has(const struct series_reader *reader, const char *column, enum column_kind kind)
{
    size_t place = series_find(reader, text_of(column));

    return place < reader->count && reader->columns[place].kind == kind;
}

static void read_cpus(struct run *run, struct series_reader *reader)
{
    enum { CORES, BUSY, BUSIEST, IOWAIT, STEAL, MACHINE };
    struct track *tracks = run->tracks;
    struct pace pace = {0};
    struct row row;

    row_open(&row, reader,
             "cores_count busy_count busiest_pct iowait_pct steal_pct node_cores_count");
    while (series_next(reader)) {
        struct period period = pace_step_log(&pace, reader->time, run, LOG_CPU);
        const double *value = row_values(&row);

        track_add(&tracks[TRACK_BUSY_CORES], &run->grid, period, value[BUSY]);
        track_add(&tracks[TRACK_BUSIEST_CORE], &run->grid, period, value[BUSIEST] / 100);
        track_add(&tracks[TRACK_WAITING_CORES], &run->grid, period,
                  value[IOWAIT] / 100 * value[CORES]);
        track_add(&tracks[TRACK_STOLEN_CORES], &run->grid, period,
                  value[STEAL] / 100 * value[CORES]);
        run->listed_cores = fmax(run->listed_cores, value[CORES]);
        run->machine_cores = fmax(run->machine_cores, value[MACHINE]);
    }
}

static void read_memory(struct run *run, struct series_reader *reader)
{
    enum { USED, TOTAL, SWAP };
    struct pace pace = {0};
    struct row row;

    row_open(&row, reader, "used_mib total_mib swap_used_mib");
    while (series_next(reader)) {
        struct period period = pace_step_log(&pace, reader->time, run, LOG_MEMORY);
        const double *value = row_values(&row);

        track_add(&run->tracks[TRACK_USED_MIB], &run->grid, period, value[USED]);
        track_add(&run->tracks[TRACK_SWAP_MIB], &run->grid, period, value[SWAP]);
        run->machine_mib = fmax(run->machine_mib, value[TOTAL]);
    }
}

static struct gpu *run_gpu(struct run *run, struct text name)
{
    for (size_t i = 0; i < run->gpu_count; i++)
        if (text_is(name, run->gpus[i].name))
            return &run->gpus[i];
    struct gpu *gpu = APPEND(run->gpus, run->gpu_count);

    *gpu = (struct gpu){
        .name = text_copy(name), .total_mib = NAN, .least_mib = NAN, .top_clock_mhz = NAN};
    return gpu;
}

/* The number of the current row's GPU; -1 if it names none, or the input has failed. */
static int gpu_of_row(struct run *run, struct series_reader *reader, size_t key)
{
    struct text name = key < reader->count ? series_text(reader, key) : text_of("nan");

    if (run->gpu_count == MOST_GPUS)
        input_fail(reader->input, "has more than the limit of %d GPUs", MOST_GPUS - 1);
    if (reader->input->failed || text_is(name, "nan"))
        return -1;
    const struct gpu *gpu = run_gpu(run, name);

    return (int)(gpu - run->gpus);
}

static void read_gpus(struct run *run, struct series_reader *reader)
{
    enum { UTIL, USED, TOTAL, POWER, CLOCK, CAPPED, THERMAL, HARDWARE };
    size_t key = series_find(reader, text_of("gpu"));
    struct pace *paces = memory_new(MOST_GPUS, sizeof *paces);
    struct row row;

    row_open(&row, reader,
             "util_pct mem_used_mib mem_total_mib power_w sm_clock_mhz power_capped_pct "
             "thermal_slowdown_pct hw_slowdown_pct");
    while (series_next(reader)) {
        int number = gpu_of_row(run, reader, key);

        if (number < 0)
            continue;
        struct gpu *gpu = &run->gpus[number];
        struct period period = pace_step_log(&paces[number], reader->time, run, LOG_GPU);
        const double *value = row_values(&row);
        const double tracked[] = {
            [GPU_UTIL_PCT] = value[UTIL],
            [GPU_IDLE] = isnan(value[UTIL]) ? NAN : (double)(value[UTIL] < IDLE_BELOW_PCT),
            [GPU_CAPPED] = value[CAPPED] / 100,
            [GPU_SLOWED] = fmax(value[THERMAL], value[HARDWARE]) / 100,
            [GPU_CLOCK_MHZ] = value[CLOCK],
            [GPU_MIB] = value[USED],
            [GPU_WATTS] = value[POWER],
        };

        for (size_t i = 0; i < COUNT(tracked); i++)
            track_add(&gpu->tracks[i], &run->grid, period, tracked[i]);
        if (value[UTIL] >= 0)
            fit_add(&gpu->util, 0, value[UTIL]);
        gpu->least_mib = fmin(gpu->least_mib, value[USED]);
        gpu->most_mib = fmax(gpu->most_mib, value[USED]);
        gpu->total_mib = fmax(gpu->total_mib, value[TOTAL]);
        gpu->top_clock_mhz = fmax(gpu->top_clock_mhz, value[CLOCK]);
    }
    free(paces);
}

/* The rows of one GPU's processes at one time. */
struct holding {
    struct pace pace;
    struct period period;
    double mib;
};

/* The rows of one sample are stamped within this many microseconds. */
enum { ONE_SAMPLE = MICROS / 10 };

static void read_gpu_processes(struct run *run, struct series_reader *reader)
{
    enum gpu_track track = text_starts(text_of(basename(reader->input->name)), "others")
                               ? GPU_OTHERS_MIB
                               : GPU_JOB_MIB;
    size_t key = series_find(reader, text_of("gpu"));
    struct holding *holdings = memory_new(MOST_GPUS, sizeof *holdings);
    struct row row;

    row_open(&row, reader, "mem_used_mib");
    while (series_next(reader)) {
        int number = gpu_of_row(run, reader, key);

        if (number < 0)
            continue;
        struct holding *holding = &holdings[number];

        if (!holding->pace.started || reader->time - holding->pace.last > ONE_SAMPLE) {
            track_add(&run->gpus[number].tracks[track], &run->grid, holding->period, holding->mib);
            holding->period = pace_step(&holding->pace, reader->time);
            holding->mib = 0;
        }
        holding->mib += fmax(*row_values(&row), 0);
    }
    for (size_t i = 0; i < run->gpu_count; i++)
        if (holdings[i].pace.started)
            track_add(&run->gpus[i].tracks[track], &run->grid, holdings[i].period, holdings[i].mib);
    free(holdings);
}

run_series_reader *run_series_reader_for(const struct series_reader *reader)
{
    if (has(reader, "busy_count", COLUMN_VALUE))
        return read_cpus;
    if (has(reader, "used_mib", COLUMN_VALUE) && has(reader, "total_mib", COLUMN_VALUE))
        return read_memory;
    if (has(reader, "pid", COLUMN_KEY) && has(reader, "cpu_pct", COLUMN_VALUE))
        return run_tree_read;
    if (has(reader, "mem_used_mib", COLUMN_VALUE) && has(reader, "name", COLUMN_TEXT))
        return read_gpu_processes;
    if (has(reader, "gpu", COLUMN_KEY) &&
        (has(reader, "util_pct", COLUMN_VALUE) || has(reader, "power_w", COLUMN_VALUE) ||
         has(reader, "mem_used_mib", COLUMN_VALUE)))
        return read_gpus;
    return NULL;
}
