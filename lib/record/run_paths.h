/* The folders that one recorder writes to. Those of a rank are JOB, JOB/HOST and JOB/HOST/rank.N;
 * in an ordinary run, all three are one. */
#pragma once

#include "record/plan.h"
#include "record/run_folder.h"

struct run_paths {
    struct run_folder job, node, own;
};

/* Makes the folders that no other rank has made yet. False, with errno set, if it cannot. */
bool run_paths_make(struct run_paths *paths, const struct plan *plan);

/* The free bytes of their file system; infinite if statvfs does not tell. */
double run_paths_free_space(const struct run_paths *paths);

/* Points the link "latest" beside the job's folder to it, unless that name is something else's. */
void run_paths_link_latest(const struct run_paths *paths);
