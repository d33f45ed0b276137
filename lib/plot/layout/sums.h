/* Lines added up, though their samples may be of different times. */
#pragma once

#include "plot/data/dataset.h"

/* The greatest sum of the lines at one time. */
double sums_highest(struct line *const *lines, size_t count, const struct dataset *dataset);

/* Puts the sum of each host's lines in place of the first of them, moves those to the front, and
 * returns how many they are. */
size_t sums_by_host(struct line **lines, size_t count, struct dataset *dataset);
