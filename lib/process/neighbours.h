/* Tells whether a job has its cgroup to itself. The recorder may be in there too, and the shells
 * that have started that. */
#pragma once

#include "process/cgroup.h"
#include "process/tree.h"

constexpr int MOST_BYSTANDERS = 64;

/* All zeros before the first sample. */
struct neighbours {
    char folder[PATH_MAX];
    bool found; /* another process has been seen in that */
    pid_t bystanders[MOST_BYSTANDERS];
    size_t count;
};

/* Returns the anonymous memory of the recorder and those shells, in bytes; or NaN if the cgroup
 * has ever had anyone else in it, or lacks some of the job. */
double neighbours_check(struct neighbours *neighbours, const struct cgroup *cgroup,
                        const struct tree *tree);
