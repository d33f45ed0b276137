/* A process that only records which signals it receives. signals.h says why. */
#pragma once

#include <signal.h>
#include <stdint.h>

struct signal_probe {
    pid_t pid;
    int socket; /* or -1 */
};

/* Forks a probe in our process group, or `outside` it. The signals must be blocked. `command`
 * points to the job's first word in our argv; with NULL no probe starts, and none sees a signal. */
struct signal_probe signal_probe_start(const sigset_t *handled, char *command, bool outside);

/* Whether the probe got a signal after the steady time `since`. Asking clears the record of it. */
bool signal_probe_saw(struct signal_probe probe, int number, int64_t since);

void signal_probe_end(struct signal_probe probe);
