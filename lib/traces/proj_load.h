/* The load of each PE of a trace over time. */
#pragma once

#include "traces/proj_trace.h"

/* Reads the logs and writes the series. `time` may give its start and its interval, which is else
 * the power of ten that makes 100 to 1,000 samples. False, and reported, if there is none. */
bool proj_load_write(struct proj_trace *trace, const struct timeline_settings *time,
                     struct output *output);
