/* The patterns by which a run's output is read. Those that are given now replace those that were
 * given when recording; with neither, they are found in the output. That is decided once for marks
 * and once for metrics. */
#pragma once

#include "runs/operand.h"

struct output_rules {
    struct mark_rule *all; /* their patterns last as long as the run */
    size_t count;
    bool is_found;
};

/* Sets the facts `found`, `found_options` and `found_note`. */
void output_rules_choose(struct operand *run, struct timeline_settings time,
                         struct output_rules *marks, struct output_rules *metrics);
