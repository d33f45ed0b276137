/* Finds phases and steps in a program's stamped output, and writes them as marks. log2marks(1) has
 * the rules. */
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
    const char *numbering; /* the file of a list by which names give way to "phase 1", or NULL */
    struct timeline_settings time;
};

/* Writes the header to a descriptor. A wrong pattern is misuse, and ends the program. */
struct mark_finder *mark_finder_open(const struct mark_settings *settings, int descriptor);

/* Reads an open input to its end, as the sequel of those before it, and closes it. Returns whether
 * all went well. */
bool mark_finder_read(struct mark_finder *finder, struct input *input);

/* Ends the last phase and closes the descriptor. Returns whether all was written. */
bool mark_finder_close(struct mark_finder *finder);
