/* Shares out the memory for buckets among the lines of a dataset. */
#pragma once

#include "plot/data/dataset.h"

/* After a line was added: if all are to be drawn, and they are many, each gets less. */
void budget_admit_line(struct dataset *dataset);

/* Where only the top lines or the last samples are to be drawn, takes memory from the others.
 * Returns after how many more rows to call it again. */
long budget_review(struct dataset *dataset);
