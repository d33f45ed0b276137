/* The log of what each process waits for, and for whom. telemetry(5) has its columns. */
#pragma once

#include "activity/programs.h"
#include "base/output.h"

#define WAITS_HEADER                                                                               \
    "time\tpid\tparent\trunning_pct\twaiting_pct\twriting_pct\tstill_s\tinput\toutput\tpeer\twait\tname\n"

/* After each breakdown_update, which was for so many seconds. */
void waits_add_interval(struct tree *tree, double seconds);

/* Writes a row for each process that has lived for some time, of the time since its last. */
void waits_write(struct output *output, int64_t time, struct tree *tree, struct programs *programs);
