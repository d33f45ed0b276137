/* How operands are opened, and the options for that which commands share. */
#pragma once

#include "base/instant.h"
#include "marks/mark_rules.h"

/* All zeros takes a run as it was recorded. */
struct operand_options {
    struct mark_rule *rules; /* in place of those that were given when recording */
    size_t rule_count;
    double last;                 /* how many seconds at the end of a run count, or 0 for all */
    int gpus;                    /* as a filter's */
    struct numbering *numbering; /* of phases and steps, if they are to be redacted; or NULL */
    bool quiet;                  /* the summary will say why marks are left out */
    bool strict;                 /* a damaged line is a failure */
    bool each_cpu;               /* a folder gives a series of each CPU, besides their summary */
    struct instant start;        /* of a file that has no date */
    char *const *keys;           /* the user's own key columns */
    size_t key_count;
};

#define RUN_HELP                                                                                   \
    "      --phase PCRE     a line of the run's output that begins a phase\n"                      \
    "      --step PCRE      a line that ends a step\n"                                             \
    "      --until PCRE     a line that ends a phase\n"                                            \
    "      --last DURATION  look only at the last so much of the run: 1h\n"

/* Takes those, and --gpus, --quiet and --strict. A wrong value ends the program. */
struct operand_options operand_options_of_command(void);
