#include "analysis/run_totals.h"

#include "base/memory.h"
#include "series/columns.h"

enum { IDLE, IOWAIT, STEAL, USED, TOTAL, BUSY, VALUES };

static const char columns[] = "idle_pct iowait_pct steal_pct used_mib total_mib busy_pct";

/* Of the disks that are as busy as the total says, the first is the hardware. */
struct busiest {
    double *sums; /* of each of the names */
    struct names names;
};

static void add_disk(struct busiest *busiest, struct text name, double busy_pct)
{
    size_t count = busiest->names.count;

    if (!(busy_pct >= SATURATED_DISK_PCT))
        return;
    size_t number = names_number(&busiest->names, name);

    if (number == count)
        (void)APPEND(busiest->sums, count);
    busiest->sums[number]++;
}

static void name_busiest(struct run *run, struct busiest *busiest)
{
    size_t best = 0;

    for (size_t i = 1; i < busiest->names.count; i++)
        best = busiest->sums[i] > 1.2 * busiest->sums[best] ? i : best;
    if (busiest->names.count && !run->busiest_disk)
        run->busiest_disk = column_unescape(busiest->names.texts[best]);
    free(busiest->sums);
    names_free(&busiest->names);
}

static void add_total(struct run *run, struct period period, const double *values)
{
    const struct {
        enum metric metric;
        double value;
    } samples[] = {
        {METRIC_BUSY_PCT, 100 - values[IDLE] - fmax(values[IOWAIT], 0) - fmax(values[STEAL], 0)},
        {METRIC_IOWAIT_PCT, values[IOWAIT]},
        {METRIC_USED_MIB, values[USED]},
        {METRIC_MACHINE_MIB, values[TOTAL]},
        {METRIC_DISK_BUSY_PCT, values[BUSY]},
    };

    for (size_t i = 0; i < COUNT(samples); i++)
        run_add_sample(run, run->tracks, samples[i].metric, period,
                       samples[i].value < 0 ? 0 : samples[i].value);
}

void run_totals_read(struct run *run, struct series_reader *reader)
{
    size_t places[VALUES], key = 0;
    struct cadence cadence = {0};
    struct busiest busiest = {0};
    double values[VALUES];

    while (key < reader->count && reader->columns[key].kind != COLUMN_KEY)
        key++;
    series_find_each(reader, columns, places);
    while (run_is_bare(run) && series_next(reader)) {
        for (size_t i = 0; i < VALUES; i++)
            values[i] = series_value_or_nan(reader, places[i]);
        if (key == reader->count || text_is(series_text(reader, key), "all"))
            add_total(run, cadence_step(&cadence, reader->time), values);
        else
            add_disk(&busiest, series_text(reader, key), values[BUSY]);
    }
    name_busiest(run, &busiest);
}
