/* Routes the rows of a series to the lines of a dataset, in one pass. */
#pragma once

#include "base/input.h"
#include "plot/dataset.h"

/* Reads a series to its end. */
void load_series(struct dataset *dataset, struct input *input);
