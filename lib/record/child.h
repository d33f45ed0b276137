/* Helper processes that cannot outlive the one that starts them. */
#pragma once

#include <sys/types.h>

/* Notes the descriptors above stderr that this process was started with. Only the job may keep them
 * open, so that their other ends see EOF when it closes them. */
void child_note_inherited(void);
void child_close_inherited(void);

/* Sets `descriptors` to the list of those, and returns its length. */
size_t child_inherited(const int **descriptors);

/* Redirects stdin and stdout to /dev/null, and closes the inherited descriptors. */
void child_close_job_descriptors(void);

/* For a helper that has just been forked: sets its name, calls setsid, and closes the job's
 * descriptors. Its stderr becomes `messages`. */
void child_detach(const char *name, int messages);

/* Blocks all signals, and returns a signalfd for SIGCHLD. The parent sends SIGCHLD to wake this
 * process, and PR_SET_PDEATHSIG sends it when the parent ends. */
int child_open_wakeup(void);

/* Runs a shell command with these for its stdin, stdout and stderr; an `input` of -1 is none. It
 * gets a session of its own, and ignores the signals that are meant for a job. Returns its pid, or
 * -1. The command and all it has started are killed when the caller ends, however it does, or
 * closes the descriptor that is stored in `lifeline`, which may be NULL. */
pid_t child_start(const char *command, int input, int output, int errors, int *lifeline);

/* Whether `count` more processes can be forked, which it tries out. If not, errno is set. */
bool child_can_fork(int count);

void child_setenv_number(const char *variable, long long number);

/* Whether a process has a handler for a signal. */
bool child_catches(pid_t pid, int signal);

/* Opens a pseudo-terminal. As with a pipe, ends[1] is for the writer. Both close on exec. */
bool child_open_terminal(int ends[2]);

/* Returns "exit status 1" or "signal 9 (Killed)" for a status of wait, as a new string. */
char *child_describe_end(int status);
