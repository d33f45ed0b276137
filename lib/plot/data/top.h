/* Picks the entities that matter most in a panel. */
#pragma once

#include "plot/data/dataset.h"

/* Of `*count` finished lines, moves to the front those of the `top` entities of each run with the
 * largest integral, and those of sums over all keys, and sets `*count` to how many they are.
 * Returns how many entities are left out. A `top` of 0 keeps all. */
size_t top_choose(struct line **lines, size_t *count, size_t top);
