/* Lets a consumer of series take a recorded run: telemetry_series.sh makes its series afresh, in a
 * temporary folder. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

/* For that script. All zeros is none. */
struct staging_options {
    char **words;
    size_t count;
};

/* A command numbers its own long options from STAGING_OWN. */
enum { STAGING_PHASE = 256, STAGING_STEP, STAGING_UNTIL, STAGING_LAST, STAGING_OWN };

#define STAGING_OPTIONS                                                                            \
    {"phase", required_argument, NULL, STAGING_PHASE},                                             \
        {"step", required_argument, NULL, STAGING_STEP},                                           \
        {"until", required_argument, NULL, STAGING_UNTIL},                                         \
    {                                                                                              \
        "last", required_argument, NULL, STAGING_LAST                                              \
    }
#define STAGING_HELP                                                                               \
    "      --phase PCRE     a line of the run's output that begins a phase\n"                      \
    "      --step PCRE      a line that ends a step\n"                                             \
    "      --until PCRE     a line that ends a phase\n"                                            \
    "      --last DURATION  look only at the last so much of the run: 1h\n"

/* Takes one of STAGING_OPTIONS. */
void staging_take_option(struct staging_options *options, int option, char *argument);

/* All zeros has staged nothing. */
struct staging {
    char *folder;
    bool is_partial; /* some log could not be read, which has been reported */
    sigset_t mask;
};

/* If `path` is the folder of a recorded run, makes its series in `folder`. Signals that would leave
 * that behind wait until staging_end. False, and reported, if no series came of it; a wrong option
 * ends the program. */
bool staging_begin(struct staging *staging, const char *path,
                   const struct staging_options *options);

void staging_end(struct staging *staging);
