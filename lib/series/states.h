/* What a thread can spend its time on and wait for, as the recorder and the report both name it. */
#pragma once

#include <stdint.h>

/* STATE_NAME, and the members of its state_kind. The first six are on a core. */
#define STATE_ROWS(ROW)                                                                            \
    ROW(COMPUTING, "computing_pct", "computing", 0x009e73)                                         \
    ROW(KERNEL, "kernel_pct", "in the kernel", 0x225555)                                           \
    ROW(UNSAMPLED, "unsampled_pct", "computing or spinning", 0x8fcfb8)                             \
    ROW(MPI, "mpi_pct", "in MPI", 0xd55e00)                                                        \
    ROW(OPENMP, "openmp_pct", "spinning in OpenMP", 0xe69f00)                                      \
    ROW(GPU, "gpu_sync_pct", "in the GPU's driver", 0xddcc77)                                      \
    ROW(CORE, "core_wait_pct", "waiting for a core", 0x882255)                                     \
    ROW(DISK, "disk_wait_pct", "waiting for a disk", 0x332288)                                     \
    ROW(PIPE, "pipe_wait_pct", "waiting for a pipe", 0x0072b2)                                     \
    ROW(NETWORK, "network_wait_pct", "waiting for the network", 0x56b4e9)                          \
    ROW(LOCK, "lock_wait_pct", "waiting for a lock", 0xcc79a7)                                     \
    ROW(CHILD, "child_wait_pct", "waiting for a child", 0xb9a9dc)                                  \
    ROW(SLEEP, "sleeping_pct", "sleeping", 0xc9ced6)                                               \
    ROW(OTHER, "other_wait_pct", "in other or unknown waits", 0x858c96)

#define STATE_NAME(name, ...) STATE_##name,
enum state { STATE_ROWS(STATE_NAME) STATES };

struct state_kind {
    const char *column;
    const char *words; /* that can follow "12%" */
    uint32_t colour;
};

/* What a thread that is off its core is seen to wait for. */
enum wait {
    WAIT_NONE,
    WAIT_OTHER,
    WAIT_TERMINAL,
    WAIT_PIPE_READ,
    WAIT_PIPE_WRITE,
    WAIT_NETWORK,
    WAIT_DISK,
    WAIT_LOCK,
    WAIT_FILE_LOCK,
    WAIT_CHILD,
    WAIT_SLEEP,
    WAIT_STOPPED,
    WAITS
};

struct wait_kind {
    const char *name;  /* in a log */
    const char *words; /* that can follow a program's name */
    enum state state;
};

/* Follows the name of a program, for its forks. */
#define WORKER_SUFFIX " (worker)"

extern const struct state_kind state_kinds[STATES];
extern const struct wait_kind wait_kinds[WAITS];
