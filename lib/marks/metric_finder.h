/* Turns the numbers that patterns capture in a program's stamped output into a series.
 * log2metrics(1) has the rules. */
#pragma once

#include "marks/mark_rules.h"

/* Writes the header to a descriptor. All rules must be of RULE_METRIC, and the settings must last.
 * `errors` is the open log of the program's stderr, which is read beside the others, or NULL. */
struct metric_finder *metric_finder_open(const struct mark_settings *settings, int descriptor,
                                         struct input *errors);

/* Reads an open input to its end, as the sequel of those before it, and closes it. Returns whether
 * all went well. */
bool metric_finder_read(struct metric_finder *finder, struct input *input);

/* Reads the rest of `errors` and closes the descriptor. Returns whether all was written. */
bool metric_finder_close(struct metric_finder *finder);
