/* The time for which a condition holds in a run. Most rules ask of each bin how much of it their
 * condition holds, and speak up if that adds up to enough. */
#pragma once

#include "analysis/run.h"

/* The share of a bin, from 0 to 1, for which a condition holds. NaN counts as 0. */
typedef double condition(const struct run *run, size_t bin, const void *subject);

struct episode {
    float *shares; /* of each bin */
    double seconds;
    struct period longest;
    const char *phase; /* in which most of it lies, or NULL */
    char *phrase;      /* "for 14.6 s (12%) during 'left' and 'right'" */
};

/* Stretches of less than `shortest` seconds do not count. */
struct episode episode_find(const struct run *run, condition *holds, const void *subject,
                            double shortest);

/* Whether so many seconds of a run are worth a finding. */
bool episode_matters(const struct run *run, double seconds);

/* The mean of a track, or of another condition, during an episode. */
double episode_mean(const struct episode *episode, const struct run *run,
                    const struct track *track);
double episode_share(const struct episode *episode, const struct run *run, condition *holds);
double episode_state_share(const struct episode *episode, const struct run *run, enum state state);

void episode_free(struct episode *episode);
