/* Helper processes that cannot outlive the one that starts them. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Notes which descriptors past stderr this process was started with. They are for the job alone:
 * whoever is at their other ends must see it close them. */
void child_note_inherited(void);
void child_close_inherited(void);

/* Points to a list of them, and returns how many there are. */
size_t child_inherited(const int **descriptors);

/* Lets go of stdin, stdout and the inherited descriptors. */
void child_close_job_descriptors(void);

/* For a process that has just been forked: gives it a name and a session of its own, and leaves it
 * nothing of the job's to hold. Its stderr becomes `messages`. */
void child_detach(const char *name, int messages);

/* Blocks all signals. Returns a descriptor that can be read after SIGCHLD, by which the parent asks
 * for attention, and which also comes when the parent ends. */
int child_open_wakeup(void);

/* Runs a shell command with these for its stdin, stdout and stderr; an `input` of -1 is none. It
 * gets a session of its own, and ignores the signals that are meant for a job. When the caller
 * ends, however it does, the command and all it has started are killed. Returns its pid, or -1. */
pid_t child_start(const char *command, int input, int output, int errors);

/* Whether so many more processes may be started, by all limits that apply. If not, errno is set. */
bool child_can_fork(int count);

/* Gives the commands that start from here on a number in a variable. */
void child_setenv_number(const char *variable, long long number);

/* Whether a process has a handler for a signal. */
bool child_catches(pid_t pid, int signal);

/* Opens a pseudo-terminal. As with a pipe, ends[1] is for the writer. Both close on exec. */
bool child_open_terminal(int ends[2]);

/* Returns "exit status 1" or "signal 9 (Killed)" for a status of wait, as a new string. */
char *child_describe_end(int status);
