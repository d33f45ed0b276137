#include "analysis/run_tree.h"

#include <stdlib.h>

#include "analysis/rows.h"
#include "base/memory.h"
#include "series/columns.h"

enum {
    CPU,
    RSS,
    CPU_SECONDS,
    PEAK,
    MAJOR,
    READ,
    WRITTEN,
    RCHAR,
    WCHAR,
    USED,
    LIMIT,
    QUOTA,
    KILLS,
    VALUES
};

static const char columns[] = "cpu_pct rss_mib cpu_s peak_rss_mib major_faults_count read_mib "
                              "written_mib rchar_mib wchar_mib cgroup_used_mib cgroup_limit_mib "
                              "cgroup_quota_count cgroup_oom_kills_count";

/* Enough for the processes that live at one time. One that loses its place starts anew. */
enum { PROCESS_SLOTS = 4093 };

struct process {
    long pid;
    double first_mib; /* once the run has warmed up */
};

struct reading {
    struct run *run;
    struct tree *tree;
    struct track tracks[RUN_TRACKS];
    struct pace pace;
    double last[VALUES];
    double busiest; /* process of the sample under way */
    struct process processes[PROCESS_SLOTS];
    struct process *grower;
    double most_gain;
};

static void add_process(struct reading *reading, const struct series_reader *reader, long pid,
                        const double *value)
{
    struct process *process = &reading->processes[(unsigned long)pid % PROCESS_SLOTS];

    reading->busiest = fmax(reading->busiest, value[CPU] / 100);
    if (process->pid != pid || reader->time < period_part(reading->run->period, 0.2, 1).start)
        *process = (struct process){pid, value[RSS]};
    if (!(value[RSS] - process->first_mib > reading->most_gain))
        return;
    reading->most_gain = value[RSS] - process->first_mib;
    if (reading->grower != process) {
        size_t column = series_find(reader, text_of("name"));
        char *name =
            column_unescape(column < reader->count ? series_text(reader, column) : text_of("?"));

        free(reading->tree->grower);
        reading->tree->grower = memory_format("%s (pid %ld)", name, pid);
        reading->grower = process;
        free(name);
    }
}

static void add_total(struct reading *reading, int64_t time, const double *value)
{
    struct run *run = reading->run;
    struct tree *tree = reading->tree;
    const double *last = reading->last;
    double seconds = (double)(time - reading->pace.last) / MICROS;
    double disk = value[READ] - last[READ] + value[WRITTEN] - last[WRITTEN];
    double calls = value[RCHAR] - last[RCHAR] + value[WCHAR] - last[WCHAR];

    tree->period = (struct period){reading->pace.started ? tree->period.start : time, time};
    struct period period = pace_step_log(&reading->pace, time, run, LOG_TREE);
    const struct {
        struct track *track;
        double value;
    } samples[] = {
        {&reading->tracks[TRACK_JOB_CORES], value[CPU] / 100},
        {&reading->tracks[TRACK_JOB_MIB], value[RSS] > 0 ? value[RSS] : last[RSS]},
        {&reading->tracks[TRACK_JOB_IO_MIB_PER_S], fmax(disk, calls) / seconds},
        {&reading->tracks[TRACK_JOB_DISK_MIB_PER_S], disk / seconds},
        {&reading->tracks[TRACK_JOB_MAJOR_FAULTS_PER_S], (value[MAJOR] - last[MAJOR]) / seconds},
        {&run->tracks[TRACK_BUSIEST_PROCESS], reading->busiest},
        {&run->tracks[TRACK_SPARE_MIB], value[LIMIT] - value[USED]},
    };

    for (size_t i = 0; i < COUNT(samples); i++)
        track_add(samples[i].track, &run->grid, period, samples[i].value);
    tree->cpu_seconds = fmax(tree->cpu_seconds, value[CPU_SECONDS]);
    tree->peak_mib = fmax(tree->peak_mib, fmax(value[RSS], value[PEAK]));
    tree->read_mib = fmax(tree->read_mib, fmax(value[READ], value[RCHAR]));
    tree->written_mib = fmax(tree->written_mib, fmax(value[WRITTEN], value[WCHAR]));
    run->limit_mib = fmin(run->limit_mib, value[LIMIT]);
    run->quota_cores = fmin(run->quota_cores, value[QUOTA]);
    run->oom_kills = fmax(run->oom_kills, value[KILLS]);
    memcpy(reading->last, value, sizeof reading->last);
    reading->busiest = NAN;
}

static char *rank_of_file(const char *path)
{
    struct text name = text_of(basename(path)), rank;

    return text_skip(&name, "rank.") && text_split(&name, '.', &rank) ? text_copy(rank) : NULL;
}

void run_tree_read(struct run *run, struct series_reader *reader)
{
    struct reading *reading = memory_new(1, sizeof *reading);
    struct tree *tree = APPEND(run->trees, run->tree_count);
    size_t key = series_find(reader, text_of("pid"));
    struct row row;

    *tree = (struct tree){rank_of_file(reader->input->name), NAN, NAN, NAN, NAN, .grower = NULL};
    reading->run = run;
    reading->tree = tree;
    row_open(&row, reader, columns);
    while (series_next(reader)) {
        struct text pid = series_text(reader, key);

        if (text_is(pid, "all"))
            add_total(reading, reader->time, row_values(&row));
        else
            add_process(reading, reader, strtol(pid.at, NULL, 10), row_values_up_to(&row, RSS));
    }
    tree->growth = growth_find(&reading->tracks[TRACK_JOB_MIB], &run->grid,
                               period_within(tree->period, run->period));
    tree->needed_cores = run_needed_cores(run, &reading->tracks[TRACK_JOB_CORES]);
    if (run->period.start > run->origin) {
        tree->cpu_seconds = run_extent(run, &reading->tracks[TRACK_JOB_CORES]).integral;
        tree->peak_mib = run_extent(run, &reading->tracks[TRACK_JOB_MIB]).peak;
    }
    if (reading->most_gain < (tree->growth.last_mib - tree->growth.first_mib) / 2) {
        free(tree->grower);
        tree->grower = NULL;
    }
    for (int i = 0; i < RUN_TRACKS; i++) {
        track_add_track(&run->tracks[i], &run->grid, &reading->tracks[i], 1);
        free(reading->tracks[i].bins);
    }
    free(reading);
}
