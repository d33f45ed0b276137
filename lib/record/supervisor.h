/* Runs a job as it would run alone: passes signals on, adopts its orphans, and ends as it ended.
 *
 * The series of its process tree is written by a process of its own, the sampler, so that a disk or
 * a pipe that hangs holds up no signal. */
#pragma once

#include "record/output/capture.h"
#include "record/signals.h"
#include "record/watch.h"

struct supervisor {
    struct signals signals;
    pid_t job;       /* 0 before and after */
    int64_t started; /* steady time */
    int status;
    struct rusage usage;

    int gate; /* a socket to the job, until that has become its command */
    struct reaper *reaper;
    pid_t sampler;   /* 0 when it does not run */
    int sampler_end; /* a socket, which is shut down to have the last sample taken */
    bool series_lost;

    pid_t manager;   /* 0 when it does not run */
    int messages[2]; /* a pipe that helpers have for their stderr, or zeros */
    bool holds_messages;
    struct capture *capture; /* of the job's output, or NULL */
};

/* To be called before any file is opened. False if stdout was closed. */
bool supervisor_reserve_stdio(void);

/* From here on, signals wait for supervisor_pause or supervisor_wait. `command` is the job's, or
 * NULL if there will be none. */
void supervisor_open(struct supervisor *supervisor, char **command);

/* Undoes that, and ends the clerk, so that this process can become the job. */
void supervisor_close(struct supervisor *supervisor);

/* Opens `messages`, which is copied to stderr from then on. A helper that hangs with stderr itself
 * would keep whoever reads that waiting. */
bool supervisor_open_messages(struct supervisor *supervisor);

/* Forks the job, and returns false. In the job it returns true, after supervisor_release and with
 * signals as they were; and so it does, having said why, if there is no process to spare. */
bool supervisor_fork(struct supervisor *supervisor);

/* Takes note of the children that have ended, and passes messages on. */
void supervisor_reap(struct supervisor *supervisor);

/* Before or after the job: waits for some nanoseconds at most, and reaps. Returns
 * a signal that has come and would end a job, or 0. */
int supervisor_pause(struct supervisor *supervisor, int64_t timeout);

/* Before the job is released: ends it and us, because of a signal. */
_Noreturn void supervisor_abort(const struct supervisor *supervisor, int number);

/* Has the job's series written from its release on. */
void supervisor_watch(struct supervisor *supervisor, struct watch *watch);

/* Lets the job run. What only the job should hold is closed: stdin, stdout and the inherited
 * descriptors. */
void supervisor_release(struct supervisor *supervisor);

/* Returns when the job has ended, and has its last sample taken. */
void supervisor_wait(struct supervisor *supervisor);

/* In its place where there is no job of ours: returns when a signal says so, or the process has
 * ended, or the nanoseconds are over. Either may be 0 for none. */
void supervisor_wait_for_stop(struct supervisor *supervisor, pid_t pid, int64_t duration);

/* Waits until the series is complete, or until some seconds after a signal to end. False if part of
 * it is lost, which has been reported. */
bool supervisor_finish_series(struct supervisor *supervisor);

/* Ends as the job ended, but unless all is `sound`, not with success. */
_Noreturn void supervisor_exit(const struct supervisor *supervisor, bool ok);
