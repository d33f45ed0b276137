/* Tells computing from spinning, by samples of the library in which a busy thread is. Only the
 * threads of a process that has a library for parallel work are sampled. */
#pragma once

#include "process/tree.h"

/* After each tree_sample: takes the samples of a member's threads, and starts or stops sampling
 * them. Returns the errno of a refusal, or 0. */
int spin_update(struct member *member);

/* Adds to `shares` the states in which a thread of the member has been for `busy` of its time. */
void spin_divide(const struct member *member, bool of_main, double busy, float shares[STATES]);
