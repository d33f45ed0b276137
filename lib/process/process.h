/* Samples one process. Nothing here allocates. */
#pragma once

#include "process/proc.h"
#include "process/row.h"

struct process {
    pid_t pid;
    struct row row;             /* its own usage; switches are of the main thread only */
    double reaped[VALUE_COUNT]; /* the counters of the children that it has waited for */
    char state;                 /* as ps(1) has it */
    bool ended;                 /* it is a zombie */
    bool ran;                   /* it has used CPU time since the previous reading */
    bool io_read;               /* its "io" was readable at the last reading */

    bool reaped_lately;
    int stat, status, io;
};

void process_open(struct process *process, pid_t pid);
void process_close(struct process *process);

/* Updates everything but the rates and PSS. Counters never fall. False if the process is gone, even
 * if another has its pid now. */
bool process_read(struct process *process);

/* Reads PSS, for which the kernel walks through all of the process's pages. */
void process_read_pss(struct process *process);

/* Reads the four counters of input and output from a file "io". False if that is not allowed. */
bool process_read_io(struct proc_file file, double values[VALUE_COUNT]);

/* Returns the parent's pid, or -1. */
pid_t process_parent(pid_t pid);

/* Returns the process group that is in the foreground of its terminal, or -1. */
pid_t process_foreground_group(pid_t pid);

/* The length of the ticks in which the time of reaped children is known, in seconds. */
double process_tick(void);
