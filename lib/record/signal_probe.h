/* A process that only notes which signals it gets. See signals.h for what that is good for. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct signal_probe {
    pid_t pid;
    int socket; /* or -1 */
};

/* Starts one in our process group, or `outside`. The signals must be blocked. `command` is the
 * job's, in the arguments of this process; with NULL there is no witness, and it sees nothing. */
struct signal_probe signal_probe_start(const sigset_t *handled, char *command, bool outside);

/* Whether it has got a signal since a steady time, and since it was last asked about that one. */
bool signal_probe_saw(struct signal_probe probe, int number, int64_t since);

void signal_probe_end(struct signal_probe probe);
