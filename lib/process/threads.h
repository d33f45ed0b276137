/* What /proc tells only thread by thread: context switches, and children. */
#pragma once

#include "process/process.h"

/* All zeros is a process that has not been looked at. */
struct threads {
    struct thread *others; /* all but the main thread */
    size_t count, room;
    unsigned blocked;         /* how many of those are in state D */
    double voluntary, forced; /* the switches of the others, also of those that have ended */
    int children;             /* the cached descriptor of the main thread's "children" */
};

/* Updates the threads and their switches, after process_read. */
void threads_update(struct threads *threads, const struct process *process);

/* Visits the children of all threads. False if the kernel does not list them. */
bool threads_each_child(struct threads *threads, pid_t pid, proc_visitor *visit, void *context);

void threads_close(struct threads *threads);
