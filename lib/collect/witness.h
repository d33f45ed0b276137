/* A process that only notes which signals it gets. See signals.h for what that is good for. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct witness {
    pid_t pid;
    int socket; /* or -1 */
};

/* Starts one in our process group, or `outside`. The signals must be blocked. `command` is the
 * job's, in the arguments of this process; with NULL there is no witness, and it sees nothing. */
struct witness witness_start(const sigset_t *handled, char *command, bool outside);

/* Whether it has got a signal since a steady time, and since it was last asked about that one. */
bool witness_saw(struct witness witness, int number, int64_t since);

void witness_end(struct witness witness);
