/* What a launcher such as srun or mpirun has told this process through its environment. */
#pragma once

#include <sys/types.h>

struct launch {
    char *name; /* the same for all ranks, and for no other launch; NULL for an ordinary run */
    long rank;  /* 0 in an ordinary run */
    long local_ranks; /* about how many share the node */
    long nodes;       /* about how many there are */
    bool first_on_node;
    const char *slurm_step; /* NULL unless the ranks are the tasks of a Slurm step */
};

/* A launch of one task is an ordinary run. */
struct launch launch_find(void);

/* The rank that a launcher has given to another process, or -1. */
long launch_rank_of(pid_t pid);
