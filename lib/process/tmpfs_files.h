/* The files in a tmpfs that a job has been seen to have open for writing. Their sizes are followed
 * after they are closed, by name: a descriptor of ours would keep a deleted file in memory. */
#pragma once

#include "process/proc.h"

constexpr int MOST_TMPFS_FILES = 64;
constexpr int TMPFS_PATH_ROOM = 256;

/* All zeros is none. Sizes are bytes. */
struct tmpfs_files {
    struct tmpfs_file {
        char path[TMPFS_PATH_ROOM];
        dev_t device;
        ino_t inode;
        double foreign; /* what it had before the job wrote to it */
        double size;    /* without that */
    } all[MOST_TMPFS_FILES];
    size_t count;
};

/* Adds those that a process has open, and returns whether any is new. No more than `most` bytes of
 * a new one are the job's. */
bool tmpfs_files_find(struct tmpfs_files *files, pid_t pid, double most);

/* Returns the size of all, and sets what they have gained since the last call. */
double tmpfs_files_measure(struct tmpfs_files *files, double *gain);
