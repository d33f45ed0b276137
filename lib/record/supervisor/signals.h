/* Makes sure that each signal reaches the job exactly once.
 *
 * The job stays in our process group, where the terminal and the shell expect it. A signal sent to
 * the group, or to every process of a batch job, reaches it without us; one sent to our pid alone
 * must be forwarded. siginfo_t does not tell which it was. So a probe process sits in the group
 * too, and a signal that it also got is not forwarded. A second probe, outside the group, does the
 * same for a job that has left the group. */
#pragma once

#include "record/supervisor/signal_probe.h"

constexpr int SIGNALS_MOST_HELD = 64;

struct held_signal {
    int number;
    int64_t time; /* steady time of its arrival */
};

struct signals {
    sigset_t handled, original_mask;
    bool children_ignored; /* SIGCHLD was SIG_IGN at the start */
    struct signal_probe inside, outside;
    struct held_signal held[SIGNALS_MOST_HELD]; /* the oldest first */
    size_t held_count;
};

/* Blocks all signals but SIGTTIN and SIGTTOU, and starts the probes. `command` points to the job's
 * first word in our argv; with NULL there is no job, and no probe. */
void signals_open(struct signals *signals, char *command);

/* Kills the probes. */
void signals_close(const struct signals *signals);

/* In the job's process: restores the signal mask and the disposition of SIGCHLD. */
void signals_restore(const struct signals *signals);

/* Returns the next signal, or 0 after `timeout` nanoseconds. A negative timeout is none. */
int signals_wait(const struct signals *signals, int64_t timeout);

/* Whether a signal would have ended a job that had no handlers yet. */
bool signals_would_end_job(const struct signals *signals, int number);

/* Queues a signal until the probes have had time to get it too. signals_forward must be called
 * before the next one. */
void signals_hold(struct signals *signals, int number);

/* Sends the queued signals that are due to the job, which started at the steady time `started`,
 * unless it got them itself. After SIGTSTP this process stops too. Returns the nanoseconds until
 * the next is due, or -1. */
int64_t signals_forward(struct signals *signals, pid_t job, int64_t started);

/* Stops this process by SIGTSTP, unless a SIGCONT is already pending. */
void signals_stop(struct signals *signals);

/* Ends this process by a signal, without a core dump. */
[[noreturn]] void signals_die_by(int number);
