/* Shares out the memory for buckets among the lines of a dataset. */
#pragma once

#include "plot/data/dataset.h"

/* Call after adding a line. Where many lines are all to be drawn, it halves their capacity. */
void budget_admit_line(struct dataset *dataset);

/* With --top or --last, frees the buckets that are unlikely to be drawn. Returns after how many
 * more rows to call it again. */
long budget_review(struct dataset *dataset);
