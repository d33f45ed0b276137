/* Sees to it that each signal reaches the job exactly once.
 *
 * The job stays in our process group, where the terminal and the shell expect it. A signal sent to
 * the group, or to every process of a batch job, reaches it without us; one sent to our pid alone
 * must be passed on. Nothing in a signal tells which it was. So a witness process sits in the group
 * too: what it has also got is not passed on. A second one, outside the group, stands for a job
 * that has left it. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct signals {
    sigset_t handled, original_mask;
    bool children_ignored; /* SIGCHLD was */
    int inside, outside;   /* sockets to the witnesses, or -1 */
    pid_t witnesses[2];
};

/* Blocks all signals but those that stop, and starts the witnesses. `command` is the job's, in the
 * arguments of this process; with NULL there is no job, and no witness. */
void signals_open(struct signals *signals, char *command);

/* Ends the witnesses. */
void signals_close(const struct signals *signals);

/* In the job's process: puts everything back as it was. */
void signals_restore(const struct signals *signals);

/* Waits for a signal, for some nanoseconds or if those are negative for ever. 0 if none came. */
int signals_wait(const struct signals *signals, int64_t patience);

/* Whether a signal would have ended a job that had no handlers yet. */
bool signals_would_end_job(const struct signals *signals, int number);

/* Passes a signal that has just come on to a job, which started at the steady time `started`,
 * unless the job has it already. */
void signals_pass_on(const struct signals *signals, int number, pid_t job, int64_t started);

/* Ends this process by a signal, without a core dump. */
_Noreturn void signals_die_by(int number);
