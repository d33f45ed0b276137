/* What a run's output tells: its phases, steps and metrics. */
#pragma once

#include "runs/operand.h"
#include "series/marks.h"

/* Reads the output of a run or a pile, once, and adds to its logs the marks, the time of each step
 * and the metrics. Facts say what was found or left out, and how far the job has come. */
void run_output_read(struct operand *run);

/* Does that, and adds all series of marks. */
void run_marks_load(struct operand *operand, struct marks *marks);
