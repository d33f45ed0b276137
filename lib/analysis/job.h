/* A job: a run on one machine, or on several hosts and their sum; and what is found in it. */
#pragma once

#include "analysis/findings.h"
#include "analysis/staging.h"

/* What is kept of a host's run. */
struct host {
    char *name;
    size_t first_tree, tree_count; /* among the whole's */
    double cores, used_cores, peak_mib, gpu_util_pct, gpu_joules;
    size_t finding_count;
};

struct job {
    struct run whole;
    struct host *hosts; /* none for a run on one machine */
    size_t host_count;
    struct findings findings;
    bool is_partial; /* some of it could not be read, which has been reported */
};

/* Reads what run_load does; a folder of series with hosts/ in it; or the folder of a recorded run
 * or job. False, and reported, if that fails; the job must be freed either way. */
bool job_load(struct job *job, char *const *paths, const struct staging_options *options,
              double stall_seconds);

/* The name of the host on which a tree of the whole ran, or NULL. */
const char *job_host_of(const struct job *job, size_t tree);

/* Fills an empty table with a row for each host, in figures or for people. */
void job_tabulate_hosts(const struct job *job, struct table *table, bool in_words);

/* Likewise for each rank. */
void job_tabulate_ranks(const struct job *job, struct table *table, bool in_words);

void job_free(struct job *job);
