/* Whatever a user can name as input: a series, a raw log, a folder of either, a run, or a job of
 * many hosts. This lists what it holds, and runs/logs.h reads that as series. */
#pragma once

#include "base/instant.h"
#include "marks/mark_rules.h"
#include "runs/pile/pile.h"
#include "series/facts.h"

/* All zeros takes a run as it was recorded. */
struct operand_options {
    struct mark_rule *rules; /* in place of those that were given when recording */
    size_t rule_count;
    double last;                 /* how many seconds at the end of a run count, or 0 for all */
    double work;                 /* that one step does, or 0 for what was given when recording */
    int gpus;                    /* as a filter's */
    struct numbering *numbering; /* of phases and steps, if they are to be redacted; or NULL */
    const char *subjects;        /* the only logs to read, as "tree|memory"; or NULL */
    bool quiet;                  /* the summary will say why marks are left out */
    bool strict;                 /* a damaged line is a failure */
    bool each_cpu;               /* a folder gives a series of each CPU, besides their summary */
    struct instant start;        /* of a file that has no date */
    enum family table;           /* of a file that has several, or 0 for its main one */
    struct text column; /* that the user wants, and which then chooses the table; or nothing */
    struct pile_settings pile;
    bool lists_logs;   /* a pile says what each file was taken for */
    char *const *keys; /* the user's own key columns */
    size_t key_count;
};

#define OUTPUT_HELP                                                                                \
    "      --phase PCRE     a line of the run's output that begins a phase\n"                      \
    "      --step PCRE      a line that ends a step\n"                                             \
    "      --step-begin PCRE\n"                                                                    \
    "                       a line that begins a step\n"                                           \
    "      --until PCRE     a line that ends a phase\n"                                            \
    "      --metric PCRE    a line with numbers, which the pattern captures\n"                     \
    "      --work N         how much one step does, such as the batch size\n"
#define RUN_HELP OUTPUT_HELP "      --last DURATION  look only at the last so much of the run: 1h\n"

#define PILE_HELP                                                                                  \
    "      --date [FILE=]DATE\n"                                                                   \
    "                       when logs with no date start: 'vmstat.log=2027-01-02 14:30:00'\n"      \
    "      --interval [FILE=]SECS\n"                                                               \
    "                       the time between samples that have no stamp\n"                         \
    "      --tz [FILE=]ZONE the zone of logs that name none (default: TZ)\n"                       \
    "      --unit UNIT      the unit of the memory of free or vmstat: KiB, MiB, ...\n"

/* Takes those, and --table, --gpus, --quiet and --strict. A wrong value ends the program. */
struct operand_options operand_options_of_command(void);

/* A raw log, or a series. Texts are NULL where they do not apply. */
struct log {
    const char *path;
    const char *kind;    /* as its file is called in a run: "sys_mem" */
    const char *name;    /* of its series: "memory" */
    const char *picture; /* what its own is called, unless another log stands for it there */
    const char *rank, *owner;
    bool is_fixed; /* the layout of telemetry(5) says what it is */
    bool is_spare; /* another log has the same samples, and gives the series */
    bool is_marks;
    int copy;                     /* a descriptor of its series in memory, or 0 */
    const struct pile_file *file; /* in a pile: how it is read, and which table */
    enum family family;
};

struct operand {
    struct operand_options options;
    enum { OPERAND_FILES, OPERAND_FOLDER, OPERAND_PILE, OPERAND_RUN } type;
    bool is_partial;  /* some of a folder could not be read, which has been reported */
    bool is_kept;     /* by logs_keep, after which named files make a folder of series */
    bool has_command; /* or else the run is of a machine, and has all its GPUs */
    struct facts facts;
    struct log *logs; /* of one machine and its ranks, in the order of their subjects */
    size_t log_count;
    struct operand *hosts; /* of a job */
    size_t host_count;
    struct head_start *head_start; /* of one of those: see logs_visit_hosts */
    const char *host;              /* the name of one of those */

    /* Of a run: the stamped output, the text on the machine, and the profiles of all ranks. */
    const char *output, *errors, *machine;
    bool has_read_output; /* so that its marks and metrics are among the logs */
    struct run_profile {
        const char *path, *rank;
        bool is_python;
    } *profiles;
    size_t profile_count;
    double quoted_at; /* the time of the fact last_stderr */

    /* Of a pile. Each log that is not on its time axis is a pile of its own. */
    struct pile *pile;
    struct operand *apart;
    size_t apart_count;
    const struct pile_file *output_file;
    bool leaves_out;      /* a file that was named */
    char *repeated_notes; /* which were said when it was opened */

    uint8_t *gpu_users;     /* what the log of GPU processes has shown so far */
    uint64_t subjects_read; /* a bit for each that has had a series */
    struct names texts;     /* that the rest points to */
};

/* These open a list that ends in NULL. False, and reported, if that fails. The operand must be
 * closed either way. runs/open.h chooses among them. */

/* Series, raw logs and folders of series, each as it is; "-" is stdin. */
bool operand_open_files(struct operand *operand, char *const *paths,
                        const struct operand_options *options);

/* The folder of a run or a job, or the files of a run. Its zone becomes the process's own. */
bool operand_open_run(struct operand *operand, char *const *paths,
                      const struct operand_options *options);

/* For those that open one. Texts are copied, and last as long as the operand; NULL stays NULL. */
const char *operand_keep(struct operand *operand, const char *text);
struct log *operand_add_log(struct operand *operand, const char *path, const char *name,
                            const char *rank);
struct operand *operand_add_host(struct operand *job, const char *folder);
void operand_sort_logs(struct operand *machine);

/* Returns what the series of a user's log is called, as a new string: its name, unless that is a
 * result's, or a subject's while it is `of_no_subject`. */
char *operand_spare_name(const char *name, bool of_no_subject);

/* Makes the facts those that runinfo(1) tells: redacted, or with the paths of the logs. */
void operand_describe(struct operand *operand, bool redact);

void operand_close(struct operand *operand);
