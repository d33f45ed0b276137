/* Samples one process. Nothing here allocates. */
#pragma once

#include "process/proc.h"
#include "process/row.h"

/* Bytes, of which those that are shared with other processes count in full. */
struct process_memory {
    double anonymous; /* resident or in swap */
    double shmem;     /* mapped pages of tmpfs and of shared memory */
    double files;     /* mapped pages of other files, which the kernel can drop */
    double tables;    /* page tables */
    double data;      /* the address space that "ulimit -d" limits */
    double code;      /* that of the program and its libraries */
};

/* Seconds of CPU time, as the kernel divides it. */
struct process_ticks {
    double user, system;
    double reaped_system; /* of the children that it has waited for */
};

/* Bytes, with each shared page divided among the processes that map it. */
struct process_shares {
    double all, anonymous, shmem;
    double shared; /* of any kind, and not divided */
};

struct process {
    pid_t pid, parent;
    struct row row;             /* its own usage; switches are of the main thread only */
    double reaped[VALUE_COUNT]; /* the counters of the children that it has waited for */
    struct process_memory memory;
    struct process_ticks ticks;
    int64_t read_at;       /* steady time */
    bool is_fork;          /* it has not called exec */
    bool ignores_children; /* SIGCHLD is ignored, so no parent learns what they used */
    char state;            /* as ps(1) has it */
    bool is_exiting;       /* it has been killed, or is on its way out */
    bool ended;            /* it is a zombie */
    bool ran;              /* it has used CPU time since the previous reading */
    bool io_read;          /* its "io" was readable at the last reading */

    bool reaped_lately;
    int stat, status, io;
};

void process_open(struct process *process, pid_t pid);
void process_close(struct process *process);

/* Updates everything but the rates and PSS. Counters never fall. False if the process is gone, even
 * if another has its pid now. */
bool process_read(struct process *process);

/* Reads smaps_rollup, for which the kernel walks through all of the process's pages: about 5 ms
 * for each GiB. All are NaN if that is not allowed, or before Linux 4.14. */
struct process_shares process_read_shares(const struct process *process);

/* Sets VALUE_ULIMIT and VALUE_ULIMIT_USED, of "ulimit -v" or "-d", if one of them leaves this
 * process less room than the values show. */
void process_read_ulimit(const struct process *process, double values[VALUE_COUNT]);

/* Reads the four counters of input and output from a file "io". False if that is not allowed. */
bool process_read_io(struct proc_file file, double values[VALUE_COUNT]);

/* Returns the parent's pid, or -1. */
pid_t process_parent(pid_t pid);

/* Returns the process group that is in the foreground of its terminal, or -1. */
pid_t process_foreground_group(pid_t pid);

/* The length of the ticks in which the time of reaped children is known, in seconds. */
double process_tick(void);
