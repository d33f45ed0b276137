/* Reads GPUs of any vendor, and writes them to stdout as nvidia-smi writes CSV. */
#pragma once

#include <stdint.h>

struct gpu_poller {
    int64_t period; /* nanoseconds between full readings, and between lists of processes */
    long count;     /* of samples, or 0 for no end */
    bool of_processes;
};

/* Whether there may be a GPU to read. */
bool gpu_poller_is_possible(void);

/* Where no vendor's reader finds a card, nvidia-smi takes the place of this process. False, and
 * reported, if there is nothing to read or the log cannot be written. */
bool gpu_poller_run(const struct gpu_poller *poller);
