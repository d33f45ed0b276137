/* Copies a job's output to our stdout and to a log. It is a process of its own, which lasts as long
 * as anything can write to it: so the job is not cut off when the recorder is killed, nor is a
 * process that the job leaves behind. */
#pragma once

#include <stdbool.h>

struct relay {
    int entrance; /* what the job gets for its stdout */
    int terminal; /* the other side of that if it is a terminal, else -1 */
    int control;  /* a socket to the process, or -1 if there is none */
};

/* Takes over `log`, and unless it is -1, `stamped`: a copy in which each line starts with the time.
 * With -1 for `log`, the job keeps our stdout. All signals must be blocked. */
void relay_start(struct relay *relay, int log, int stamped);

/* Gives the job's terminal the size of ours. */
void relay_resize(const struct relay *relay);

/* Waits until what has been written so far is passed on. False if our stdout did not take it
 * all. */
bool relay_drain(const struct relay *relay);
