/* A job: a run on one machine, or on several hosts and their sum. */
#pragma once

#include "analysis/gpu_table.h"
#include "runs/operand.h"
#include "series/listener.h"
#include "series/table.h"

/* What is kept of a host's run. */
struct host {
    const char *name;
    size_t first_tree, tree_count; /* among the whole's */
    double cores, safe_mib;
    double figures[FIGURES]; /* its levels and integrals; the cores are over the time of the job */
    size_t finding_count;
};

struct job {
    struct operand operand;
    struct series_listeners listeners; /* get all series, as these are read */
    struct marks marks;
    struct run whole;
    struct host *hosts; /* none for a run on one machine */
    size_t host_count;
    struct gpu_rows gpus;
};

/* Is shown the run of each host, as only one of those is in memory at a time. */
typedef void host_visitor(const struct run *run, struct host *host, void *context);

/* These give false, and have reported why, if they fail. The job must be freed either way. */
bool job_open(struct job *job, char *const *paths, const struct operand_options *options);
bool job_read(struct job *job, host_visitor *visit, void *context); /* `visit` may be NULL */

/* The name of the host on which a tree of the whole ran, or NULL. */
const char *job_host_of(const struct job *job, size_t tree);

/* Fills an empty table with a row for each host, in figures or for people. */
void job_tabulate_hosts(const struct job *job, struct table *table, bool in_words);

/* Likewise for each rank. */
void job_tabulate_ranks(const struct job *job, struct table *table, bool in_words);

void job_free(struct job *job);
