/* Runs a job as it would run alone: passes signals on, adopts its orphans, and ends as it ended.
 *
 * The series of its process tree is written by a process of its own, the sampler, so that a disk or
 * a pipe that hangs holds up no signal. */
#pragma once

#include "record/output/capture.h"
#include "record/supervisor/signals.h"
#include "record/watch.h"

struct supervisor {
    struct signals signals;
    pid_t job;       /* 0 before and after */
    int64_t started; /* steady time */
    int status;
    struct rusage usage;

    int gate;                    /* a socket on which the job waits before exec */
    struct shared_state *shared; /* of a recorder that has a sampler */
    struct reaper *reaper;
    pid_t sampler;   /* 0 when it does not run */
    int sampler_end; /* a socket, which is shut down to have the last sample taken */
    bool series_lost;

    pid_t manager;   /* 0 when it does not run */
    int messages[2]; /* a pipe that helpers have for their stderr, or zeros */
    bool holds_messages;
    struct capture *capture; /* of the job's output, or NULL */
};

/* Call before opening any file: fills a closed stdin, stdout or stderr with /dev/null, so that no
 * log gets its number. With O_CLOEXEC, the job finds them closed. False if stdout was closed. */
bool supervisor_reserve_stdio(void);

/* From here on, signals wait for supervisor_pause or supervisor_wait. `command` is where the job's
 * words start in our argv, or NULL. */
void supervisor_open(struct supervisor *supervisor, char *command);

/* Undoes supervisor_open and kills the collector manager, so that this process can exec the job. */
void supervisor_close(struct supervisor *supervisor);

/* Opens `messages`, which is copied to stderr from then on. A helper that hung while holding the
 * real stderr would keep its consumer from seeing EOF. */
bool supervisor_open_messages(struct supervisor *supervisor);

/* Forks the job. Returns false in the parent, and true in the child, after supervisor_release and
 * with the signals restored. If fork fails, it reports that and returns true in this process. */
bool supervisor_fork(struct supervisor *supervisor);

/* Reaps the children that have ended, and forwards the helpers' messages. */
void supervisor_reap(struct supervisor *supervisor);

/* Before or after the job: waits for a signal or `timeout` nanoseconds, and reaps. Returns the
 * signal if it would end a job, or else 0. */
int supervisor_pause(struct supervisor *supervisor, int64_t timeout);

/* Before the job is released: kills it, and dies of the signal. */
[[noreturn]] void supervisor_abort(const struct supervisor *supervisor, int number);

/* Forks the sampler, which writes the job's series from its exec on. */
void supervisor_watch(struct supervisor *supervisor, struct watch *watch);

/* Lets the job run. What only the job should hold is closed: stdin, stdout and the inherited
 * descriptors. */
void supervisor_release(struct supervisor *supervisor);

/* Forwards signals until the job has ended, and then asks the sampler for its last sample. */
void supervisor_wait(struct supervisor *supervisor);

/* Replaces supervisor_wait if there is no command: returns on a fatal signal, when `pid` has ended,
 * or after `duration` nanoseconds. Either may be 0 for none. */
void supervisor_wait_for_stop(struct supervisor *supervisor, pid_t pid, int64_t duration);

/* Waits until the series is complete, or until some seconds after a signal to end. False if part of
 * it is lost, which has been reported. */
bool supervisor_finish_series(struct supervisor *supervisor);

/* Exits with the job's status, or dies of its signal. Unless `ok`, a status of 0 becomes 1. */
[[noreturn]] void supervisor_exit(const struct supervisor *supervisor, bool ok);
