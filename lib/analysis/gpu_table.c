#include "analysis/gpu_table.h"

#include "analysis/humanize.h"
#include "base/memory.h"

static char *copy_fact(const struct run *run, const char *what, const struct gpu *gpu)
{
    AUTO_FREE char *field = memory_format("gpu_%s_%s", what, gpu->name);

    return facts_text(run->facts, field) ? memory_format("%s", facts_text(run->facts, field))
                                         : NULL;
}

static int compare_rows(const void *left, const void *right)
{
    return strverscmp(((const struct gpu_row *)left)->name, ((const struct gpu_row *)right)->name);
}

void gpu_rows_add(struct gpu_rows *rows, const struct run *run, const char *host)
{
    size_t first = rows->count;
    FOR_EACH (gpu, run->gpus, run->gpu_count) {
        if (!gpu->is_jobs)
            continue;
        struct gpu own = run_own_part_of_gpu(run, gpu);
        const struct track *tracks = own.tracks;
        double joules = extent_integral(run_extent(run, &tracks[METRIC_GPU_WATTS]));

        *APPEND(rows->all, rows->count) =
            (struct gpu_row){host,
                             memory_format("%s", gpu->name),
                             copy_fact(run, "uuid", gpu),
                             copy_fact(run, "model", gpu),
                             {extent_mean(run_extent(run, &tracks[METRIC_GPU_UTIL_PCT])),
                              extent_mean(run_extent(run, &tracks[METRIC_GPU_SM_PCT])),
                              extent_mean(run_extent(run, &tracks[METRIC_GPU_TENSOR_PCT])),
                              extent_peak(run_extent(run, &tracks[METRIC_GPU_MIB])),
                              track_highest(&tracks[METRIC_GPU_TOTAL_MIB]),
                              facts_text(run->facts, "guessed_interval") ? NAN : joules}};
    }
    if (rows->count > first)
        SORT(&rows->all[first], rows->count - first, compare_rows);
}

void gpu_rows_tabulate(const struct gpu_rows *rows, struct table *table, bool in_words)
{
    table_add_columns(
        table,
        "host gpu util_pct sm_active_pct tensor_active_pct peak_mib total_mib energy_j uuid");
    table_add_column(table, in_words ? "model" : "name");
    FOR_EACH (row, rows->all, rows->count) {
        table_add_text(table, row->host);
        table_add_text(table, row->name);
        humanize_add_figures(table, row->figures, COUNT(row->figures), in_words);
        table_add_text(table, row->uuid);
        table_add_text(table, row->model);
    }
}

void gpu_rows_free(struct gpu_rows *rows)
{
    FOR_EACH (row, rows->all, rows->count) {
        free(row->name);
        free(row->uuid);
        free(row->model);
    }
    free(rows->all);
}
