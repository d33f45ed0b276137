#include "series/states.h"

#define STATE_KIND(name, ...) {__VA_ARGS__},
const struct state_kind state_kinds[STATES] = {STATE_ROWS(STATE_KIND)};

const struct wait_kind wait_kinds[WAITS] = {
    [WAIT_NONE] = {"none", "ran", STATE_OTHER},
    [WAIT_OTHER] = {"other", "waited for some event", STATE_OTHER},
    [WAIT_TERMINAL] = {"terminal", "waited for a terminal", STATE_OTHER},
    [WAIT_PIPE_READ] = {"pipe_read", "waited to read from a pipe", STATE_PIPE},
    [WAIT_PIPE_WRITE] = {"pipe_write", "waited to write to a full pipe", STATE_PIPE},
    [WAIT_NETWORK] = {"network", "waited for the network", STATE_NETWORK},
    [WAIT_DISK] = {"disk", "waited for a disk or a network file system", STATE_DISK},
    [WAIT_LOCK] = {"lock", "waited for a lock or another thread", STATE_LOCK},
    [WAIT_FILE_LOCK] = {"file_lock", "waited for the lock on a file", STATE_LOCK},
    [WAIT_CHILD] = {"child", "waited for a child", STATE_CHILD},
    [WAIT_SLEEP] = {"sleep", "slept", STATE_SLEEP},
    [WAIT_STOPPED] = {"stopped", "was stopped", STATE_OTHER},
};
