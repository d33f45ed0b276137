/* What to look for in a program's output, and what else is known of that. */
#pragma once

#include "base/timeline.h"

/* In the order in which they act on a line that several match. */
enum rule_role { RULE_STEP, RULE_STEP_BEGIN, RULE_UNTIL, RULE_PHASE, RULE_METRIC, RULE_ROLES };

static const char *const mark_rule_options[RULE_ROLES] = {"--step", "--step-begin", "--until",
                                                          "--phase", "--metric"};

static inline bool role_is_step(enum rule_role role)
{
    return role <= RULE_STEP_BEGIN;
}

/* Whether its lines come one after the other, and do not each announce something. */
static inline bool role_repeats(enum rule_role role)
{
    return role_is_step(role) || role == RULE_METRIC;
}

enum stream { OF_STDOUT, OF_STDERR, STREAMS };

#define MARK_NO_TIME INT64_MIN

struct mark_rule {
    enum rule_role role;
    const char *pattern;
};

struct mark_settings {
    struct mark_rule *rules;
    size_t rule_count;
    int64_t start, end; /* of the run, in Unix microseconds, or MARK_NO_TIME */
    bool is_cut_short;  /* the run did not end as it meant to, so its last step is not whole */
    bool flushed;       /* the program was asked to write each line at once */
    bool is_quiet;      /* about rules that match nothing, or might be better ones */
    struct numbering *numbering; /* by which names give way to "phase 1", or NULL */
    struct timeline_settings time;
};

/* The rules of --phase, --step, --step-begin, --until and --metric. A wrong pattern ends the
 * program. */
struct mark_rule *mark_rules_of_options(size_t *count);
