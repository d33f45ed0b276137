/* Which library an address in a process belongs to, as far as that tells of waiting. Libraries for
 * parallel work wait by spinning, which the kernel takes for computing. */
#pragma once

#include "process/process.h"

enum library {
    LIBRARY_OWN, /* any other code */
    LIBRARY_MPI,
    LIBRARY_OPENMP,
    LIBRARY_GPU,
    LIBRARY_SYSTEM, /* works for whoever calls it */
    LIBRARY_NONE,   /* the address is not of code */
};

/* All zeros before the first update. */
struct libraries {
    struct mapping *mappings; /* those that are executable, by address */
    size_t count;
    unsigned present; /* a bit for each kind */
    double code;      /* the process's, when they were read */
};

/* Reads /proc/PID/maps, if the size of the process's code has changed. Returns whether it did. */
bool libraries_update(struct libraries *libraries, const struct process *process);

static inline bool libraries_have(const struct libraries *libraries, enum library library)
{
    return libraries->present >> library & 1;
}

enum library libraries_find(const struct libraries *libraries, uint64_t address);

/* Whether an address in a LIBRARY_SYSTEM is one to which a system call returns. */
bool libraries_follows_call(const struct libraries *libraries, pid_t pid, uint64_t address);

void libraries_close(struct libraries *libraries);
