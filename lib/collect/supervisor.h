/* Runs a job as it would run alone: passes signals on, adopts its orphans, and ends as it ended.
 *
 * The series of its process tree is written by a process of its own, the sampler, so that a disk or
 * a pipe that hangs holds up no signal. */
#pragma once

#include "collect/collectors.h"
#include "collect/relay.h"
#include "collect/signals.h"
#include "collect/watch.h"

struct supervisor {
    struct collectors *collectors; /* are told of children that end; or NULL */
    struct signals signals;
    pid_t job;       /* 0 before and after */
    int64_t started; /* steady time */
    int status;
    struct rusage usage;

    int gate; /* a socket to the job, until that has become its command */
    struct reaper *reaper;
    pid_t sampler; /* 0 when it does not run */
    int sampler_end;
    bool series_lost;
};

/* To be called before any file is opened. False if stdout was closed. */
bool supervisor_guard_descriptors(void);

/* From here on, signals wait for supervisor_await or supervisor_wait. `command` is the job's. */
void supervisor_open(struct supervisor *supervisor, char **command);

/* Forks the job, and returns false. In the job it returns true, after supervisor_release and with
 * signals as they were; and so it does, having said why, if there is no process to spare. */
bool supervisor_fork(struct supervisor *supervisor);

/* Before the job is released: waits until `ready`, or for two seconds at most. A signal that would
 * end the job ends the run. */
void supervisor_await(struct supervisor *supervisor, bool (*ready)(struct collectors *));

/* Lets the job run, and has its series written unless `watch` is NULL. What only the job should
 * hold is closed: stdin, inherited descriptors and, unless `keep_stdout`, that too. */
void supervisor_release(struct supervisor *supervisor, const struct watch *watch, bool keep_stdout);

/* Returns when the job has ended, and has its last sample taken. `relay` may be NULL. */
void supervisor_wait(struct supervisor *supervisor, const struct relay *relay);

/* Waits until the series is complete: for some seconds, or if `patient`, until some seconds after a
 * signal to end. False if part of it is lost, which has been reported. */
bool supervisor_finish_series(struct supervisor *supervisor, bool patient);

/* Ends as the job ended, but unless all is `sound`, not with success. */
_Noreturn void supervisor_exit(const struct supervisor *supervisor, bool sound);
