/* Copies a job's output to our stdout and to the logger. It is a process of its own, which lasts as
 * long as anything can write to it: so the job is not cut off when the recorder is killed, nor is a
 * process that the job leaves behind. */
#pragma once

#include "collect/board.h"
#include "collect/plan.h"

struct relay {
    int entrance; /* what the job gets for its stdout */
    int terminal; /* the other side of that if it is a terminal, else -1 */
    int control;  /* a socket to the process, or -1 if there is none */
    pid_t pid, logger;
};

/* Starts the relay and the logger, with `messages` for their stderr. If that fails, which is
 * reported, the descriptors stay as they are. All signals must be blocked. */
void relay_start(struct relay *relay, const struct plan *plan, struct board *board, int messages);

/* Gives the job's terminal the size of ours. */
void relay_resize(const struct relay *relay);

/* Waits until what has been written so far is passed on. False if our stdout did not take it
 * all. */
bool relay_drain(const struct relay *relay);

/* Whether the relay and the logger have been waited for, or never were. */
bool relay_is_gone(const struct relay *relay);
