/* What a recorder itself writes of a run: RUNINFO, CMD_ARGS and the times. */
#pragma once

#include "record/plan.h"
#include "record/run_paths.h"
#include "record/shared_state.h"

/* Writes what is known before the start, and holds a lock on RUNINFO until this process ends. The
 * first rank to come describes the job too. */
void description_open(struct run_paths *paths, const struct plan *plan);

/* Starts the node's RUNINFO, or adds to the run's. False if another rank has done so. */
bool description_add_node(struct run_paths *paths, const struct plan *plan);

void description_start(struct run_paths *paths, const struct shared_state *shared);
void description_end(struct run_paths *paths, const struct plan *plan,
                     const struct shared_state *shared);

/* Adds what is known only when the logs are complete. */
void description_close(struct run_paths *paths, const struct plan *plan,
                       const struct shared_state *shared);
