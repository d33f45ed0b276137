/* What to look for in a program's output, and what else is known of that. */
#pragma once

#include "base/timeline.h"

/* In the order in which they act on a line that several match. */
enum rule_role { RULE_STEP, RULE_UNTIL, RULE_PHASE, RULE_ROLES };

#define MARK_NO_TIME INT64_MIN

struct mark_rule {
    enum rule_role role;
    const char *pattern;
};

struct mark_settings {
    struct mark_rule *rules;
    size_t rule_count;
    int64_t start, end;    /* of the run, in Unix microseconds, or MARK_NO_TIME */
    bool flushed;          /* the program was asked to write each line at once */
    const char *numbering; /* the file of a list by which names give way to "phase 1", or NULL */
    const char *facts;     /* a file for what had to be left out, or NULL */
    struct timeline_settings time;
};
