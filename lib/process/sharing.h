/* Counts once the pages that the processes of a tree share.
 *
 * Only PSS knows which are shared, and it is too slow to read at each sample. So each member has
 * its exact size, less what it has `inherited` from an older one. That is all of it at a fork, and
 * is measured again, as the budget allows, when page faults show that it may have changed. */
#pragma once

#include "process/budget.h"
#include "process/tree.h"

/* All zeros but for `has_siblings` before the first sample. Sizes are bytes. */
struct sharing {
    bool has_siblings;       /* other ranks on this machine map and fill the same shared memory */
    double anonymous, shmem; /* the tree's */
    double least;            /* the anonymous memory of its largest member */
    double guessed;          /* of `anonymous`, what is extrapolated from faults */
    double missed;           /* what faults may have added beyond that, going by earlier ones */
    double unseen;           /* and if all of them were copies */
    bool is_fresh;           /* they were measured in this sample */

    struct budget budget;
    unsigned passes;
    double unchecked; /* changes since the last measurement */
    double yields[2]; /* what share of rewritten bytes were copies, in the last two periods */
    double typical;   /* what a fork had copied when it was first measured */
    double measured_shmem, largest_shmem, sum_of_shmem; /* at the last measurement */
};

/* Call after each tree_sample. Sets VALUE_MEMORY of each member, and reads PSS only if
 * `may_measure`. */
void sharing_update(struct sharing *sharing, struct tree *tree, bool may_measure);
