/* What a run shows that its user should know, in plain words. */
#pragma once

#include "analysis/run.h"
#include "series/table.h"

struct finding {
    const char *rule; /* "gpu-idle" */
    char *text;
    const char *advice;
    double lost;          /* seconds of the run, at most; NaN if that cannot be told */
    double rate;          /* of a growth, which ranks it where no time is lost */
    struct period period; /* the longest stretch of it */
    bool is_scattered;    /* it has others */
    char *phase;          /* in which most of it lies, or NULL */
};

enum { USUAL_STALL_SECONDS = 10 * MINUTE };

/* All zeros but for the first is empty. */
struct findings {
    double stall_seconds; /* for which a job must have stood still */
    struct finding *all;
    size_t count;
};

/* Checks a comma-separated list of rules, or "any", and returns it. A wrong one ends the program.
 */
const char *findings_rules_of_option(const char *list);

/* Whether a finding is of a rule in such a list. */
bool findings_include(const struct findings *findings, const char *list);

/* Applies the rules for one machine. */
void findings_check(struct findings *findings, const struct run *run);

/* By time lost, the most first. */
void findings_sort(struct findings *findings);

/* Fills an empty table. */
void findings_tabulate(const struct findings *findings, struct table *table);

/* Writes up to `most` as numbered paragraphs, with times counted from `start`. */
void findings_write(const struct findings *findings, struct output *output, int64_t start,
                    size_t most);

/* When a finding's longest stretch was, as a new string. */
char *finding_when(const struct finding *finding, int64_t start);

void findings_free(struct findings *findings);
