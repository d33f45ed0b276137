/* The process that writes the copies of the job's output: stdout to SIMLOG and to the stamped log,
 * and stderr, stamped, to the log "stderr". Binary data is left out, and the secrets among the
 * command's arguments are masked. */
#pragma once

#include "record/plan.h"
#include "record/shared_state.h"

/* Takes the pieces that backlogs send to `socket`, until that is closed. */
[[noreturn]] void logger_run(int socket, const struct plan *plan, struct shared_state *shared);
