/* Some of a run's GPUs, so that eight make one finding and not eight. */
#pragma once

#include "rules/findings.h"

/* All zeros is empty. */
struct gpu_group {
    const struct gpu **gpus;
    size_t count;
    char *name; /* "GPU 0", "GPUs 0 and 1" */
    condition *holds;
    struct episode episode; /* their average */
    double *seconds;        /* of each GPU of the run that is in no group yet, or 0 */
};

void gpu_group_add(struct gpu_group *group, const struct gpu *gpu);

/* Takes the next of the groups of GPUs in use for which a condition matters, and frees the one
 * before. Those of a group have had it for equally long, so that what is said is true of each.
 *
 *     for (struct gpu_group group = {0}; gpu_group_next(&group, run, holds);)
 */
bool gpu_group_next(struct gpu_group *group, const struct run *run, condition *holds);

/* Says that a finding is about these GPUs. */
void gpu_group_add_keys(const struct gpu_group *group, struct finding *finding);

/* The seconds of the episode, as a share of what all GPUs in use had. */
static inline double gpu_group_seconds(const struct gpu_group *group, const struct run *run)
{
    return group->episode.seconds * (double)group->count / (double)run->used_gpu_count;
}

struct gpu_delay {
    const char *meanwhile; /* ", while one core was saturated", or "" */
    const char *advice;    /* or NULL */
};

/* What kept the CPUs from giving them work during the episode. */
struct gpu_delay gpu_group_find_delay(const struct gpu_group *group, const struct run *run);

void gpu_group_free(struct gpu_group *group);
