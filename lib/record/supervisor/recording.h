/* One recorded run, from making its folder to passing on the command's exit status. */
#pragma once

#include "record/plan.h"

/* Runs the command, and ends as it ended. Nothing that goes wrong with the recording stops it.
 * Without a command, it records until the process or the time has ended, or it is told to stop. */
[[noreturn]] void recording_run(struct plan *plan);
