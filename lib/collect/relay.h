/* Copies a job's output to our stdout and to a log. It is a process of its own, which lasts as long
 * as anything can write to it: so the job is not cut off when the recorder is killed, nor is a
 * process that the job leaves behind. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct relay {
	pid_t pid;    /* 0 if there is none, or no more */
	int entrance; /* what the job gets for its stdout */
	int terminal; /* the other side of that if it is a terminal, else -1 */
};

/* Takes over `log`, which may be -1. The caller must have blocked all signals. */
void relay_start(struct relay *relay, int log);

/* Gives the job's terminal the size of ours. */
void relay_resize(const struct relay *relay);

/* Waits until the output has been passed on, but not for processes that the job left behind. */
void relay_drain(struct relay *relay);
