/* The process that writes the job's output to SIMLOG, and to the copy with times. */
#pragma once

#include "collect/board.h"
#include "collect/plan.h"

/* Takes the pieces that a backlog sends to `socket`, until that is closed. */
_Noreturn void logger_run(int socket, const struct plan *plan, struct board *board);
