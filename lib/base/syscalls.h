/* Short forms of system calls that are made in many places. */
#pragma once

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static inline void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static inline int poll_one(int descriptor, short events, int milliseconds)
{
    return poll(&(struct pollfd){descriptor, events, 0}, 1, milliseconds);
}

/* Discards all that can be read from a descriptor with O_NONBLOCK. */
static inline void drain(int descriptor)
{
    char discarded[PIPE_BUF];

    while (read(descriptor, discarded, sizeof discarded) > 0)
        continue;
}

static inline sigset_t signal_set_of(int number)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}
