/* A filter: reads logs of one family, in whichever dialect, and writes one table. */
#pragma once

#include "base/names.h"
#include "formats/families.h"

/* Whether the recorder found a process in its command's tree. */
enum belonging { BELONGING_UNKNOWN, BELONGING_JOB, BELONGING_OTHERS };

constexpr int MOST_GPUS = 10000;

/* Says whether the processes of a name are wanted. It is asked once for each name. */
typedef bool name_selector(struct text name, void *context);

/* What a log tells besides its samples. */
struct log_traits {
    unsigned families;
    enum timing timing;
    int offset;             /* of its clock from UTC, in seconds */
    bool guesses_interval;  /* many of its samples have no time, and none is known between them */
    bool date_is_guess;     /* its day and month could be the other way round */
    bool has_several_hosts; /* one after the other */
    char *host;             /* the first; or NULL */
    struct names gpu_models, labels;
};

void log_traits_free(struct log_traits *traits);

struct filter_settings {
    enum family family;   /* or 0 for the main one of the first log */
    bool mentions_tables; /* the others that a log has */
    bool takes_any;       /* the command is for all families */
    bool parsed;          /* write the PARSED layout, not a series */
    bool strict;
    bool may_be_empty; /* to have no row to write is no failure */
    struct timeline_settings time;

    /* Descriptors for more tables from the same pass, or 0. The side series has the rows of CPU
     * "all", or the summary if `summary_aside`; or the GPU processes that are not the job's. */
    int parsed_copy, side;

    bool summary, summary_aside; /* write a row for each sample of CPUs */
    const bool *chosen_cpus;     /* a flag for each CPU that it covers, or NULL for all */
    bool totals_only;            /* of devices or interrupts */
    bool keeps_first;            /* iostat's first report is no mean since boot */
    char decimal_mark;           /* of someone's own table, or 0 */
    double memory_unit;          /* bytes in the unit of the numbers of free or vmstat, or 0 */
    const char *label;           /* as sieve_choose_label takes it */
    struct log_traits *traits;   /* gets them at the end; or NULL */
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
    struct log_traits traits;
    long samples; /* how many rows the readers have found, wanted or not */
    bool failed, damaged;
    bool date_lines; /* stand between the samples of the current file */
    bool has_gap;    /* the tool has been started anew since the last sample, at `gap_end` */
    struct moment gap_end;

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
    char *own_header; /* that has been written for someone's own table, or NULL */
    struct {
        bool since_boot, formula, unit, no_memory, mid_sample;
    } said; /* the notes that are given only once */
};

/* Starts a filter that writes to a descriptor. */
void filter_open(struct filter *filter, const struct filter_settings *settings, int descriptor);

/* Ends the tables, and closes all but `output`. Returns whether all went well. */
bool filter_end(struct filter *filter);

/* Notes that the tool was started anew at a time, after a reboot or in another log. The next sample
 * is a mean only since then, so a row of nan is due at that time. */
void filter_note_start(struct filter *filter, const struct moment *time, int64_t last_sample);

/* The same for a log that gives the interval of the sample at the timeline's time. That text is
 * padded, and rounded to seconds as the stamps are. */
void filter_note_interval(struct filter *filter, struct text interval, int64_t last_sample);

/* Returns whether that row is due before a sample at the timeline's time, and then not again. */
bool filter_take_gap(struct filter *filter);

/* Writes that row, with a padded key if the series has one. */
void filter_write_gap(const struct filter *filter, struct series_writer *series, struct text key);

/* Notes the host that a log names; of several, the first. */
void filter_note_host(struct filter *filter, struct text host);

/* For a log that names a host in each row: fails the input, and returns false, if that is another
 * than the first. The text is padded. */
RARE bool filter_check_host(struct filter *filter, struct text host);

void filter_note_gpu_model(struct filter *filter, struct text model);
