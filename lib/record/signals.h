/* Sees to it that each signal reaches the job exactly once.
 *
 * The job stays in our process group, where the terminal and the shell expect it. A signal sent to
 * the group, or to every process of a batch job, reaches it without us; one sent to our pid alone
 * must be passed on. Nothing in a signal tells which it was. So a witness process sits in the group
 * too: what it has also got is not passed on. A second one, outside the group, stands for a job
 * that has left it. */
#pragma once

#include <stddef.h>

#include "record/signal_probe.h"

enum { SIGNALS_MOST_HELD = 64 };

struct held_signal {
    int number;
    int64_t time; /* steady, of its coming */
};

struct signals {
    sigset_t handled, original_mask;
    bool children_ignored; /* SIGCHLD was */
    struct signal_probe inside, outside;
    struct held_signal held[SIGNALS_MOST_HELD]; /* the oldest first */
    size_t held_count;
};

/* Blocks all signals but SIGTTIN and SIGTTOU, and starts the witnesses. `command` is the job's, in
 * the arguments of this process; with NULL there is no job, and no witness. */
void signals_open(struct signals *signals, char *command);

/* Ends the witnesses. */
void signals_close(const struct signals *signals);

/* In the job's process: puts everything back as it was. */
void signals_restore(const struct signals *signals);

/* Waits for a signal, for some nanoseconds or if those are negative for ever. 0 if none came. */
int signals_wait(const struct signals *signals, int64_t timeout);

/* Whether a signal would have ended a job that had no handlers yet. */
bool signals_would_end_job(const struct signals *signals, int number);

/* Keeps a signal that has just come until the witnesses can have got it too. signals_forward must
 * be called before the next. */
void signals_hold(struct signals *signals, int number);

/* Passes those whose time is up on to a job, which started at the steady time `started`, unless the
 * job has them already. After SIGTSTP this process stops too. Returns the nanoseconds until the
 * next is due, or -1. */
int64_t signals_forward(struct signals *signals, pid_t job, int64_t started);

/* Stops this process as SIGTSTP does, unless it has been told to go on already. */
void signals_stop(struct signals *signals);

/* Ends this process by a signal, without a core dump. */
_Noreturn void signals_die_by(int number);
