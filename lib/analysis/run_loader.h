/* Puts the series of one machine on a run's tracks. */
#pragma once

#include "analysis/run.h"
#include "runs/operand.h"
#include "series/listener.h"

/* The run points to the machine's facts and to the marks. False, and reported, if a file that was
 * named is of no use, or there is no time to look at. The run must be freed either way. */
bool run_load(struct run *run, struct operand *machine, const struct marks *marks,
              const struct series_listeners *listeners);
