/* A filter: reads logs of one family, in whichever dialect, and writes one table. */
#pragma once

#include "base/names.h"
#include "series/writer.h"

enum family {
    FAMILY_CPU = 1 << 0,
    FAMILY_MEMORY = 1 << 1,
    FAMILY_GPU = 1 << 2,
    FAMILY_PROCESSES = 1 << 3,
    FAMILY_IO = 1 << 4,
    FAMILY_INTERRUPTS = 1 << 5,
    FAMILY_PERF = 1 << 6,
    FAMILY_OTHER = 1 << 7, /* logs with no command of their own */
};

/* Whether the recorder found a process in its command's tree. */
enum belonging { BELONGING_UNKNOWN, BELONGING_JOB, BELONGING_OTHERS };

enum { MOST_GPUS = 10000 };

/* Says whether the processes of a name are wanted. It is asked once for each name. */
typedef bool name_selector(struct text name, void *context);

struct filter_settings {
    enum family family;
    bool parsed; /* write the PARSED layout, not a series */
    bool strict;
    bool may_be_empty; /* to have no row to write is no failure */
    struct timeline_settings time;

    /* Descriptors for more tables from the same pass, or 0. The side series has the rows of CPU
     * "all", or the summary if `summary_aside`; or the GPU processes that are not the job's. */
    int parsed_copy, side;

    bool summary, summary_aside; /* write a row for each sample of CPUs */
    const bool *chosen_cpus;     /* a flag for each CPU that it covers, or NULL for all */
    bool totals_only;            /* of devices or interrupts */
    double free_unit;            /* bytes in the unit of free(1)'s numbers, or 0 */
    const char *fields;          /* the names of a CSV log's columns, or NULL */
    int gpus;                    /* how many GPUs a log without their index has, or 0 */
    name_selector *select_name;
    void *select_context;
    long pid;                 /* or 0 */
    bool others_aside;        /* the caller will give a descriptor for `side` */
    enum belonging belonging; /* of the processes that are wanted; unknown for any */
    uint8_t *gpu_users; /* or NULL; gets, by GPU index, a bit for each belonging that is seen */
};

struct filter {
    struct filter_settings settings;
    struct input input;
    struct output output, parsed_copy, side_output;
    struct timeline timeline;
    struct series_writer series, side;
    long samples; /* how many rows the readers have found, wanted or not */
    bool failed, damaged;
    bool date_lines; /* stand between the samples of the current file */

    /* What lasts from one file to the next. The family makes its own when it is first needed, and
     * sets these two functions if it needs them. */
    void (*end_file)(struct filter *filter);
    void (*end)(struct filter *filter);
    struct cpus *cpus;
    struct gpus *gpus;
    struct processes *processes;
    struct devices *devices;
    struct interrupts *interrupts;
    struct perf_events *events;
    struct names hosts;
    struct {
        bool since_boot, formula, unit, no_memory, mid_sample;
    } said; /* the notes that are given only once */
};

/* Starts a filter that writes to a descriptor. */
void filter_open(struct filter *filter, const struct filter_settings *settings, int descriptor);

/* Ends the tables, and closes all but `output`. Returns whether all went well. */
bool filter_end(struct filter *filter);
