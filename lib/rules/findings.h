/* What a run shows that its user should know, in plain words. */
#pragma once

#include "analysis/job.h"
#include "rules/episode.h"

struct findings;

struct rule {
    const char *name; /* "gpu-idle" */
    enum { OF_MACHINE, OF_JOB } scope;
    void (*check)(struct findings *findings, const struct run *run);
    const char *folds_under; /* rules that say better why it fired, with commas between; or NULL */
    const char *advice;
};

struct finding {
    const struct rule *rule;
    char *text;
    const char *advice;
    double lost;          /* seconds of the run, at most; NaN if that cannot be told */
    double rate;          /* of a growth, which ranks it where no time is lost */
    struct period period; /* the longest stretch of it */
    bool is_scattered;    /* it has others */
    char *phase;          /* in which most of it lies, or NULL */
    struct finding_key {
        const char *name; /* "gpu", "host" or "rank" */
        char *value;
    } *keys; /* of what it is about */
    size_t key_count;
};

constexpr int USUAL_STALL_SECONDS = 10 * MINUTE;

struct findings {
    double stall_seconds; /* for which a job must have stood still */
    const struct job *job;
    const struct rule *rule; /* that is being checked */
    struct finding *all;     /* in the end, by time lost, the most first */
    size_t count;
};

/* Adds a finding of the rule that is being checked, with text formatted as by printf. With no
 * episode, it is of the whole run. The result is valid until the next is added. */
[[gnu::format(printf, 5, 6)]] struct finding *findings_add(struct findings *findings,
                                                           const struct run *run,
                                                           const struct episode *episode,
                                                           double lost, const char *format, ...);

/* Says which GPU, host or rank a finding is about, unless `value` is NULL. */
void finding_add_key(struct finding *finding, const char *name, const char *value);

/* The one that was added last. */
static inline struct finding *findings_last(const struct findings *findings)
{
    return &findings->all[findings->count - 1];
}

/* A finding of a rule in a comma-separated list, in which "any" is every rule; or NULL. */
const struct finding *findings_find(const struct findings *findings, const char *list);

/* In a display, one finding may be folded under another. Returns that one, or NULL. */
const struct finding *findings_cause_of(const struct findings *findings,
                                        const struct finding *finding);

/* Returns the advice, and then the findings that are folded under this one, as a new string. */
char *findings_details(const struct findings *findings, const struct finding *finding);

/* Fills an empty table. */
void findings_tabulate(const struct findings *findings, struct table *table);

/* "No findings.", and what could not be checked, as a new string. */
char *findings_describe_none(const struct findings *findings);

/* Writes up to `most` as numbered paragraphs, or that there are none. */
void findings_write(const struct findings *findings, struct output *output, size_t most);

/* When a finding's longest stretch was, as a new string. */
char *finding_when(const struct finding *finding, int64_t start);

void findings_free(struct findings *findings);
