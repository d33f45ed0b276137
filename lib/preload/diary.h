/* The two files in which a process is recorded: its series, and its blocks. Only the monitor's
 * thread comes here. A function that returns false has failed, and left the files in whole rows. */
#pragma once

#include "process/machine.h"
#include "process/process.h"

struct diary_file {
    char path[PATH_MAX]; /* empty until it is chosen */
    int descriptor;      /* or -1 */
};

struct diary {
    bool keeps_files; /* open between writes */
    struct diary_file series, blocks;
    struct process process;
    struct machine machine;
    struct row row; /* the process's, less what the library has caused */
    int64_t time;   /* of the last sample */
    int own_io;
};

void diary_open(struct diary *diary, bool keeps_files);

/* `own_threads` are the library's. */
bool diary_write_sample(struct diary *diary, int own_threads);

/* Writes the blocks that have ended, and if `cut`, the open ones as far as they have come. */
bool diary_write_blocks(struct diary *diary, bool cut);

/* Reads the process as for a sample, and writes nothing. */
bool diary_look(struct diary *diary);

/* Whether, at the last sample or look, the first thread had left and no more than `count` others
 * were there. */
bool diary_has_only(const struct diary *diary, int count);

/* Once that has left: its exit status, as a shell would give it. */
int diary_status_of_first_thread(void);
