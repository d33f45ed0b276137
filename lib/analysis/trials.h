/* Several runs, each reduced to what is compared or listed, so that any number fit in memory. */
#pragma once

#include "analysis/job.h"
#include "analysis/phases.h"

struct trial {
    struct facts facts;
    struct phases phases;
    struct output_metrics metrics;
    struct names texts; /* that the phases point to */
    bool has_trees;
    double cores;  /* that it could use */
    double gpus;   /* that it used */
    double ranks;  /* also under a launcher that was recorded; 1 if it has none */
    double slowed; /* the share of its time for which neighbours had its cores */
};

/* From this share on, neighbours are said to have slowed a run. */
#define NOTABLY_SLOWED 0.05

/* All zeros is empty. */
struct trials {
    struct trial *all;
    size_t count;
    bool is_partial; /* some of a run could not be read, which has been reported */
};

/* Adds a copy of all that counts of a job. */
void trials_add(struct trials *trials, const struct job *job);

/* Adds a run of which only the facts are known. */
void trials_add_facts(struct trials *trials, const struct facts *facts);

/* Reads some runs. One that cannot be read is reported and left out. */
void trials_load(struct trials *trials, const struct text *paths, size_t count,
                 const struct operand_options *options);

/* Puts them in the order of their starts. */
void trials_sort(struct trials *trials);

/* Whether it has finished, and not failed. */
static inline bool trial_is_whole(const struct trial *trial)
{
    return !facts_tell_of_failure(&trial->facts) && !facts_is(&trial->facts, "state", "running");
}

void trials_free(struct trials *trials);
