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
};

/* Whether the recorder found a process in its command's tree. */
enum belonging { BELONGING_UNKNOWN, BELONGING_JOB, BELONGING_OTHERS };

/* Says whether the processes of a name are wanted. It is asked once for each name. */
typedef bool name_selector(struct text name, void *context);

struct filter_settings {
    enum family family;
    bool parsed; /* write the PARSED layout, not a series */
    bool strict;
    struct timeline_settings time;

    int parsed_copy, totals_copy; /* descriptors for more tables of CPUs from the same pass, or 0 */
    bool summary;                 /* write a row for each sample of CPUs */
    const bool *chosen_cpus;      /* a flag for each CPU that it covers, or NULL for all */
    bool totals_only;             /* of devices or interrupts */
    double free_unit;             /* bytes in the unit of free(1)'s numbers, or 0 */
    const char *fields;           /* the names of a CSV log's columns, or NULL */
    int gpus;                     /* how many GPUs a log without their index has, or 0 */
    name_selector *select_name;
    void *select_context;
    long pid;                 /* or 0 */
    enum belonging belonging; /* of the processes that are wanted; unknown for any */
};

struct filter {
    struct filter_settings settings;
    struct input input;
    struct output output;
    struct timeline timeline;
    struct series_writer series;
    long samples; /* how many rows the readers have found, wanted or not */
    bool failed, damaged;
    bool date_lines; /* stand between the samples of the current file */

    /* What lasts from one file to the next. Each is made when it is first needed. */
    struct cpus *cpus;
    struct gpus *gpus;
    struct processes *processes;
    struct devices *devices;
    struct interrupts *interrupts;
    struct perf_events *events;
    struct names hosts;
    unsigned said;
};

/* Things that a filter says only once. */
enum filter_note {
    NOTE_SINCE_BOOT = 1 << 0,
    NOTE_FORMULA = 1 << 1,
    NOTE_UNIT = 1 << 2,
    NOTE_NO_MEMORY = 1 << 3,
    NOTE_MID_SAMPLE = 1 << 4,
};

/* True the first time it is asked about a note. */
bool filter_first_time(struct filter *filter, enum filter_note note);

/* Starts a filter that writes to a descriptor. */
void filter_open(struct filter *filter, const struct filter_settings *settings, int descriptor);

/* Reads `filter->input`, which is open, to its end and closes it. */
void filter_read(struct filter *filter);

/* Ends the table. Returns whether all was read well. */
bool filter_end(struct filter *filter);

/* Ends the table and closes its descriptor. Returns whether all went well. */
bool filter_close(struct filter *filter);

/* All of the above for a list of paths, to stdout. Returns the exit status. */
int filter_run(const struct filter_settings *settings, char *const *paths);
