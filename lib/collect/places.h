/* The folders that one recorder writes to. Those of a rank are JOB, JOB/HOST and JOB/HOST/rank.N;
 * in an ordinary run, all three are one. */
#pragma once

#include "collect/plan.h"
#include "collect/run_folder.h"

struct places {
    struct run_folder job, node, own;
};

/* Makes them, as far as other ranks have not. False, with errno set, if it cannot. */
bool places_make(struct places *places, const struct plan *plan);

/* The bytes that are free on their file system; infinite if that does not say. */
double places_free_space(const struct places *places);

/* Points the link "latest" beside the job's folder to it, unless that name is something else's. */
void places_link_latest(const struct places *places);
