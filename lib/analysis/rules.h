/* The rules behind the findings, and what they share. Most ask of each bin of the run how much of
 * it some condition holds, and speak up if that adds up to enough. tcheck(1) gives their bounds. */
#pragma once

#include "analysis/humanize.h"
#include "analysis/job.h"

typedef void rule_group(struct findings *findings, const struct run *run);

/* For each machine. */
rule_group rules_for_gpus, rules_for_cpus, rules_for_memory, rules_for_logs;

/* For the whole job. */
rule_group rules_for_progress;

/* Adds to the findings of a job that has ranks or hosts. */
void rules_for_parts(struct job *job);

/* Sorts numbers, the least first. */
void rules_sort(double *numbers, size_t count);

/* The share of a bin, from 0 to 1, for which a condition holds. NaN counts as 0. */
typedef double condition(const struct run *run, size_t bin, const void *subject);

/* The time for which a condition holds. */
struct episode {
    float *shares; /* of each bin */
    double seconds;
    struct period longest;
    const char *phase; /* in which most of it lies, or NULL */
    char *words;       /* "for 14.6 s (12%) during 'left' and 'right'" */
};

/* Stretches of less than `shortest` seconds do not count. */
struct episode episode_find(const struct run *run, condition *holds, const void *subject,
                            double shortest);

/* Whether so many seconds of a run are worth a finding. */
bool rules_matter(const struct run *run, double seconds);

/* The mean of a track, or of another condition, during a spell. */
double episode_mean(const struct episode *episode, const struct run *run,
                    const struct track *track);
double episode_share(const struct episode *episode, const struct run *run, condition *holds);

void episode_free(struct episode *episode);

/* Adds a finding, whose text is formatted as by printf. With no spell, it is of the whole run. */
struct finding *findings_add(struct findings *findings, const struct run *run,
                             const struct episode *episode, struct finding finding,
                             const char *format, ...) __attribute__((format(printf, 5, 6)));

/* Whether the job gets no further than one core lets it. */
condition rules_one_core;

/* Whether it waits for a disk at least half as much as it computes. */
condition rules_waits_for_disk;
