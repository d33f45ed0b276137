/* What several rules ask of a run, or say of it. */
#pragma once

#include "rules/episode.h"
#include "rules/findings.h"

/* Seconds. mpstat's stamps are cut to whole ones, so for a moment two logs can disagree. */
constexpr int SHORTEST_CPU_EPISODE = 2;

/* Others share a GPU if they hold this much of it. */
constexpr int LEAST_OTHERS_MIB = 256;

/* The job gets no further than one core lets it. */
condition uses_one_core;

/* It waits for a disk at least half as much as it computes. */
condition waits_for_disk;

/* Whether the job's own threads waited then, or the run is too old to tell. */
bool is_blocked_during(const struct episode *episode, const struct run *run);

/* Whether the run is finished, with exit status 0. */
bool has_ended_well(const struct run *run);

/* Whether the job uses a core, a GPU, or reads or writes in a bin; or nothing is known of that. */
bool is_at_work(const struct run *run, size_t bin);

/* Of the holdups of a kind that matter, the one with the most waiting; or NULL. */
const struct holdup *longest_holdup(const struct run *run, enum holdup_kind kind);

/* Others take a good part of its cores, and leave none free. */
condition is_crowded;

/* Whether that holds for half of a period. */
bool is_crowded_during(const struct run *run, struct period period);

#define CROWDED_ADVICE "Others used its cores meanwhile, so first try it on cores of its own."

/* If most of the memory that was short in a bin was not the job's, says so in a finding. */
void blame_others_memory(struct finding *finding, const struct run *run, size_t bin);

/* The GPU that is the subject is idle. */
condition gpu_is_idle;

/* The share of a bin for which a track that is 0 or 1 is known to be 1. */
double share_of_bin(const struct run *run, size_t bin, const struct track *indicator);

/* A percentage of all CPUs that the job may use, as cores. */
static inline double cores_of_pct(const struct run *run, double pct)
{
    return pct / 100 * track_highest(&run->tracks[METRIC_CORES]);
}

#define LEAK_ADVICE                                                                                \
    "Unless it was loading data, look for a leak, or for a list or cache that gains something with each step."

/* Says that memory grows steadily. `seconds_left` until the limit count from the growth's end. */
void leak_add(struct findings *findings, const struct run *run, const char *whose,
              const struct growth *growth, double seconds_left, const char *limit);
