/* Follows a process and its descendants, and adds up what they use. */
#pragma once

#include "process/libraries.h"
#include "process/reaper.h"
#include "process/threads.h"
#include "process/unwaited.h"

/* What sharing.c keeps of a member, in bytes. */
struct member_sharing {
    double inherited; /* of its anonymous memory, what an older member has too */
    double measured;  /* that when it was last measured, or as guessed at the fork */
    double rewritten; /* its faults since then that added nothing to its size */
    double largest;   /* the largest size of it and its forks so far in the list */
    struct process_shares shares;
    bool is_known, is_measured, has_forks;
};

/* What tmpfs.c keeps of a member. */
struct member_writes {
    double bytes;    /* to no disk, at the sample before */
    int64_t busy_at; /* steady time at which it last wrote much */
    bool is_stream;
};

/* What lib/activity keeps of a member. */
struct member_activity {
    /* At the sample before. */
    struct process_ticks ticks;
    double cpu, reaped, faults, bytes;
    double logged_bytes; /* those of its last row as a rank */

    double system_share;     /* the part of its recent CPU time that was in the kernel */
    bool has_faults, has_io; /* enough to account for that */
    long rank;               /* or -1 */
    bool knows_rank;

    /* Of its other threads, and of its main one. */
    struct member_spin {
        double shares[LIBRARY_SYSTEM];  /* of the time in user space */
        double returns[LIBRARY_SYSTEM]; /* recent seconds of samples at returns from the kernel */
        double kernel, user, mpi;       /* and in the kernel, in user space, and there in MPI */
        bool is_blind;                  /* they may spin, and are not sampled */
    } spins[2];

    struct member_waits {
        double seconds, busy, waiting, writing; /* seconds since its last row */
        double still;                           /* since it last did anything */
        double cpu, read, written;              /* at the sample before */
        pid_t peer;
        bool knows_peer;
    } waits;
};

struct member {
    struct process process;
    struct threads threads;
    struct row row; /* the process's row, plus what its other threads add */

    /* At the sample before, or zeros. */
    struct process_memory memory_before;
    double faults_before, peak_before;

    struct member *origin; /* the member that it has its pages from, if it is a fork */
    struct member_sharing sharing;
    struct member_writes writes;
    struct member_activity activity;
    struct libraries libraries;
    struct unwaited *unwaited; /* that counts it, or if it is the owner, its children; or NULL */
    bool is_ignored;           /* its parent discards its children */
    bool discards_children;    /* it ignores SIGCHLD, or has SA_NOCLDWAIT */
    double reaped_before;      /* the faults of its children, at the sample before */
    double doubtful_reaped;    /* those before a child went, until they are read again; or NaN */
    bool cannot_be_counted;    /* unwaited_new has failed for it */
    struct member *next;
};

struct tree {
    struct member *members; /* a list, with ancestors before descendants */
    struct row total;       /* its counters never fall, and count nothing twice */
    size_t living;          /* how many members have not ended */

    struct member **end;
    const struct reaper *reaper;
    struct threads reapers_threads;
    struct unwaited **unwaited;
    size_t unwaited_count;
    bool counts_unwaited;    /* the caller may set this */
    bool has_uncounted;      /* a member lives whose last CPU time no parent or counter will get */
    double uncounted;        /* how many such members have gone */
    double unseen_seconds;   /* that children may have used before their parent was found out */
    bool scans;              /* the kernel does not list children, so all of /proc is searched */
    uint8_t *present, *used; /* bit sets of pids: of the members now, and of all so far */
    unsigned reuses;         /* how often a pid was reused */
    double reaped[VALUE_COUNT];   /* what the reaper has waited for */
    double departed[VALUE_COUNT]; /* the counters of all that are gone */
    double lost[VALUE_COUNT];     /* the part of that which nobody here has waited for */
};

/* Starts an empty tree, which takes in the children that `reaper` owns unless that is NULL. False
 * if there is no memory. */
bool tree_open(struct tree *tree, const struct reaper *reaper);
void tree_close(struct tree *tree);

/* Adds a process, unless it is a member or the caller. tree_sample finds its descendants. */
void tree_add(struct tree *tree, pid_t pid);

/* Reads all members, finds new ones, and updates the total, but for the rates and the memory. */
void tree_sample(struct tree *tree);

/* Looks for new members. Returns whether one is a fork with more than `least` bytes. */
bool tree_gains_fork(struct tree *tree, double least);

bool tree_has(const struct tree *tree, pid_t pid);
