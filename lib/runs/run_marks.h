/* The phases, steps and blocks of an operand. */
#pragma once

#include "runs/operand.h"
#include "series/marks.h"

/* Finds phases and steps in a run's output, writes them to a descriptor and closes that. It writes
 * nothing if there is no pattern. Where some are left out, the fact `marks_left_out` says why. */
void run_marks_write(struct operand *run, int descriptor);

/* Adds those, and all series of marks. */
void run_marks_load(struct operand *operand, struct marks *marks);
