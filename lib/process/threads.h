/* What /proc tells only thread by thread: times, context switches, and children. */
#pragma once

#include "process/process.h"
#include "process/ring.h"
#include "series/states.h"

/* A reading of "schedstat". */
struct thread_times {
    int64_t at;        /* steady time, or 0 for no reading */
    double run, delay; /* seconds on a core, and ready but waiting for one */
    double slices;     /* how often it has got a core */
};

/* What lib/activity keeps of a thread. */
struct thread_activity {
    struct thread_times before; /* at the sample before */
    double voluntary_before;
    double excess;          /* seconds that were counted before their time */
    float shares[STATES];   /* of its last interval */
    float waits[WAITS];     /* the same for the time off the run queue */
    float sightings[WAITS]; /* in the interval under way */
    float weight;           /* the part of the sample's interval for which it has lived */
    float mpi_owed;         /* a share that has not yet been moved to STATE_MPI */
    float waiting;          /* the sum of `waits` */
    enum wait wait;         /* that it was last seen in */
    int descriptor;         /* on which it waited then, or -1 */
    bool was_seen;          /* in that wait, at the sample before */
    bool was_ready;         /* at the sample before */
    bool counts;            /* it is one of the threads that work */
    int stat, wchan;
    struct ring samples;
    double period; /* seconds of CPU time between those */
};

struct thread {
    pid_t id;
    char state;   /* as ps(1) has it */
    bool has_run; /* since its children were last listed */
    struct thread_times times;
    double voluntary, forced;
    int schedstat, status, children;
    struct thread_activity activity;
};

/* All zeros is a process that has not been looked at. */
struct threads {
    struct thread main;
    struct thread *others; /* by their ids */
    size_t count;
    size_t turn;              /* of very many, the next to be read */
    unsigned blocked;         /* how many of the others are in state D */
    double voluntary, forced; /* the switches of the others, also of those that have ended */
};

/* The main thread for 0, and the others up to `count`. */
static inline struct thread *threads_at(struct threads *threads, size_t index)
{
    return index ? &threads->others[index - 1] : &threads->main;
}

/* Updates the threads, after process_read. Of very many, only some are read each time. */
void threads_update(struct threads *threads, const struct process *process);

/* Visits the children of the threads. False if the kernel does not list them. */
bool threads_each_child(struct threads *threads, pid_t pid, proc_visitor *visit, void *context);

void threads_close(struct threads *threads);
