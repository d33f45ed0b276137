/* The three logs that go with the series of a process tree in a run: where its time goes, what its
 * programs use, and what its processes wait for. */
#pragma once

#include "activity/breakdown.h"
#include "activity/programs.h"
#include "base/output.h"
#include "process/footprint.h"
#include "record/run_folder.h"

struct activity_logs {
    struct run_folder *folder;
    struct breakdown breakdown;
    struct programs programs;
    struct output breakdown_log, programs_log, waits_log;
    bool is_rank; /* this recorder runs within one rank, so it writes no rows for ranks */

    int64_t waits_written; /* steady time */
    int64_t noted_interval;
    double bytes;              /* that the tree had read and written at the last sample */
    double periods, throttled; /* of its CPU quota then */
    double kills;              /* for lack of memory, at the last reading */
    int victim_tries;          /* readings in which the victim of the last may yet be seen to end */
    bool told_sampling, told_tracing;
};

/* Opens the logs. `job` is traced from now on. */
void activity_logs_open(struct activity_logs *logs, struct run_folder *folder, pid_t job);

/* Notes in RUNINFO how far apart samples have come to be, to spare the CPU. */
void activity_logs_note_interval(struct activity_logs *logs, int64_t interval);

/* Call after each reading of the tree, which began at the steady time `since`. */
void activity_logs_update(struct activity_logs *logs, struct tree *tree,
                          const struct machine *machine, const struct footprint *footprint,
                          int64_t since);

/* Call after one that makes a sample, with its Unix time. */
void activity_logs_write(struct activity_logs *logs, struct tree *tree, const struct cgroup *cgroup,
                         int64_t time);
