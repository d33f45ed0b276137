/* The programs that write a run's raw logs. If one fails, that is reported and the run goes on. */
#pragma once

#include <sys/types.h>

#include "record/run_folder.h"

enum collector_role {
    COLLECTOR_STEADY, /* samples all the time */
    COLLECTOR_FINE,   /* likewise, but only while there is a fine interval */
    COLLECTOR_ONCE,   /* writes something, and ends */
    COLLECTOR_HELPER, /* runs, quietly, in a rank that does not run the node's collectors */
    COLLECTOR_BESIDE, /* attaches to the job, and may end with it */
    COLLECTOR_WHOLE,  /* likewise, but writes only at its end, when its stdin has ended */
};

struct collector {
    enum collector_role role;
    const char *kind; /* of the log that takes its stdout */
    const char *command;
    double bytes[3]; /* that a sample takes: in all, for each CPU and for each GPU; 0 if unknown */
    pid_t pid;       /* 0 when it does not run */
    struct run_folder *folder;
    bool quiet;  /* its errors are not reported */
    bool is_cut; /* it was killed, as its log had used up its share of the size limit */
    int log, errors;
    int input;             /* our end of its stdin, or -1 */
    int lifeline;          /* as child_start has it, or -1 */
    off_t origin;          /* the size of the log before this one wrote to it */
    off_t size;            /* of the log, when it was last looked at */
    bool asked, answered;  /* SIGALRM was sent for a last sample; the log has grown since */
    int64_t started, busy; /* steady time; `busy` is when it was last seen at work */
};

struct collectors {
    struct collector *all;
    size_t count;
    int64_t interval;      /* nanoseconds; each one that starts finds it in its environment */
    int64_t fine_interval; /* likewise for the fine ones, or 0 when their time is over */
};

/* Starts the collectors that do not attach to the job. Unless this rank is the `first` to do so on
 * the node, only steady and fine ones that already have a log are started. */
void collectors_start_node(struct collectors *collectors, struct run_folder *folder, bool first);

/* Starts the helpers that have not run yet. */
void collectors_start_helpers(struct collectors *collectors, struct run_folder *folder);

/* Starts the collectors that attach to the job, which find its pid in TRUN_JOB. */
void collectors_start_beside(struct collectors *collectors, struct run_folder *folder, pid_t job,
                             bool quiet);

/* Ends the fine ones, and notes that their logs do not cover the run. */
void collectors_end_fine(struct collectors *collectors, struct run_folder *folder);

/* Whether each collector that attaches to the job has written a sample, or slept for a while. */
bool collectors_attached(struct collectors *collectors);

/* Takes note of a child that has been waited for, if it is a collector. */
void collectors_reap(struct collectors *collectors, pid_t pid, int status);

/* Kills each collector that cannot be slowed, if its log exceeds its room. Returns whether any
 * such collector still runs. */
bool collectors_limit_size(struct collectors *collectors, double node_room, double rank_room);

/* Kills the collectors with one of the `roles`, a mask of 1 << role, between two samples. If
 * `graceful`, those that catch SIGALRM get it first, for a last sample. Empty logs are removed. */
void collectors_stop(struct collectors *collectors, unsigned roles, bool graceful);

/* Closes the stdin of each COLLECTOR_WHOLE, so that it writes. Returns whether any still runs. */
bool collectors_close_stdin(struct collectors *collectors);
