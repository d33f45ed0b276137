/* Routes the rows of series to the lines of a dataset, in one pass. */
#pragma once

#include <pthread.h>

#include "base/input.h"
#include "plot/data/dataset.h"

/* What the readers of live input share with the one who draws it meanwhile. */
struct live {
    pthread_mutex_t lock; /* of the dataset, and of this */
    size_t headers, rows; /* read so far */
};

/* Reads one of the request's operands to its end. `live` may be NULL. False, and reported, if that
 * fails. */
bool load_operand(struct dataset *dataset, const struct operand *operand, struct live *live);

/* Reads a series, or marks, that is already open into the first run. */
void load_series(struct dataset *dataset, struct input *input);
