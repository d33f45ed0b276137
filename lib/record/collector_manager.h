/* The helper process that makes a run's folder, writes its description, runs the collectors and
 * finishes the run. shared_state.h says why the supervisor does not do this itself. */
#pragma once

#include "record/plan.h"
#include "record/shared_state.h"

/* Forks it with `messages` for its stderr, and returns its pid or -1. On SIGCHLD it runs the stages
 * up to shared->asked. It exits after STAGE_CLOSE, or when its parent has ended. */
pid_t collector_manager_start(struct plan *plan, struct shared_state *shared, int messages);
