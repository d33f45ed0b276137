/* What a recorder itself writes of a run: RUNINFO, CMD_ARGS and the times. */
#pragma once

#include "collect/board.h"
#include "collect/places.h"
#include "collect/plan.h"

/* Writes what is known before the start, and holds a lock on RUNINFO until this process ends. The
 * first rank to come describes the job too. */
void description_open(struct places *places, const struct plan *plan);

/* Describes the node of a rank. False if another has. */
bool description_of_node(struct places *places, const struct plan *plan);

void description_start(struct places *places, const struct board *board);
void description_end(struct places *places, const struct plan *plan, const struct board *board);

/* Adds what is known only when the logs are complete. */
void description_close(struct places *places, const struct board *board);
