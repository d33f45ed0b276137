/* What several rules ask of a run, or say of it. */
#pragma once

#include "rules/episode.h"
#include "rules/findings.h"

/* Seconds. mpstat's stamps are cut to whole ones, so for a moment two logs can disagree. */
enum { SHORTEST_CPU_EPISODE = 2 };

/* The job gets no further than one core lets it. */
condition uses_one_core;

/* It waits for a disk at least half as much as it computes. */
condition waits_for_disk;

/* Others take a good part of its cores, and leave none free. */
condition is_crowded;

/* The GPU that is the subject is idle. */
condition gpu_is_idle;

/* The share of a bin for which a track that is 0 or 1 is known to be 1. */
double share_of_bin(const struct run *run, size_t bin, const struct track *indicator);

/* A percentage of all CPUs that the job may use, as cores. */
static inline double cores_of_pct(const struct run *run, double pct)
{
    return pct / 100 * track_highest(&run->tracks[METRIC_CORES]);
}

/* For SORT on doubles. */
int compare_numbers(const void *left, const void *right);

#define LEAK_ADVICE "Look for a leak, or for a list or cache that gains something with each step."

/* Says that memory grows steadily. `seconds_left` until the limit count from the growth's end. */
void leak_add(struct findings *findings, const struct run *run, const char *whose,
              const struct growth *growth, double seconds_left, const char *limit);
