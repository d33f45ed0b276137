/* Whatever a user can name as input: a series, a raw log, a folder of either, a run, or a job of
 * many hosts. This lists what it holds, and runs/logs.h reads that as series. */
#pragma once

#include "base/instant.h"
#include "marks/mark_rules.h"
#include "series/facts.h"

/* All zeros takes a run as it was recorded. */
struct operand_options {
    struct mark_rule *rules; /* in place of those that were given when recording */
    size_t rule_count;
    double last;                 /* how many seconds at the end of a run count, or 0 for all */
    int gpus;                    /* as a filter's */
    struct numbering *numbering; /* of phases and steps, if they are to be redacted; or NULL */
    const char *subjects; /* the only logs to read, as "tree|memory", and then no marks; or NULL */
    bool quiet;           /* the summary will say why marks are left out */
    bool strict;          /* a damaged line is a failure */
    bool each_cpu;        /* a folder gives a series of each CPU, besides their summary */
    struct instant start; /* of a file that has no date */
    char *const *keys;    /* the user's own key columns */
    size_t key_count;
};

#define RUN_HELP                                                                                   \
    "      --phase PCRE     a line of the run's output that begins a phase\n"                      \
    "      --step PCRE      a line that ends a step\n"                                             \
    "      --step-begin PCRE\n"                                                                    \
    "                       a line that begins a step\n"                                           \
    "      --until PCRE     a line that ends a phase\n"                                            \
    "      --last DURATION  look only at the last so much of the run: 1h\n"

/* Takes those, and --gpus, --quiet and --strict. A wrong value ends the program. */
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
    int copy; /* a descriptor of its series in memory, or 0 */
};

struct operand {
    struct operand_options options;
    enum { OPERAND_FILES, OPERAND_FOLDER, OPERAND_RUN } type;
    bool is_partial; /* some of a folder could not be read, which has been reported */
    bool is_kept;    /* by logs_keep, after which named files make a folder of series */
    struct facts facts;
    struct log *logs; /* of one machine and its ranks, in the order of their subjects */
    size_t log_count;
    struct operand *hosts; /* of a job */
    size_t host_count;
    const char *host; /* the name of one of those */

    /* Of a run: the stamped output, the text on the machine, and the profiles of all ranks. */
    const char *output, *errors, *machine;
    const char **profiles;
    size_t profile_count;

    uint8_t *gpu_users;     /* what the log of GPU processes has shown so far */
    uint64_t subjects_read; /* a bit for each that has had a series */
    struct names texts;     /* that the rest points to */
};

/* Opens a list, which ends in NULL, of files and folders; "-" is stdin. A run or a job must be
 * alone, and makes its zone the process's own. False, and reported, if that fails. The operand must
 * be closed either way. */
bool operand_open(struct operand *operand, char *const *paths,
                  const struct operand_options *options);

/* Likewise for the folder of a run, or the files of one. */
bool operand_open_run(struct operand *operand, char *const *paths,
                      const struct operand_options *options);

/* Makes the facts those that runinfo(1) tells: redacted, or with the paths of the logs. */
void operand_describe(struct operand *operand, bool redact);

void operand_close(struct operand *operand);
