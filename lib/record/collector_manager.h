/* The process that keeps a run's folder: it makes and describes it, runs the collectors, and
 * finishes the run. See board.h for why it is not the supervisor. */
#pragma once

#include "record/plan.h"
#include "record/shared_state.h"

/* Starts it with `messages` for its stderr, and returns its pid or -1. It goes to each stage that
 * the board asks for when it gets SIGCHLD, and ends after the last, or when its parent has. */
pid_t collector_manager_start(struct plan *plan, struct shared_state *shared, int messages);
