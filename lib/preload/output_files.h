/* The two files in which a process is recorded: its series, and its blocks. Only the monitor's
 * thread comes here. A function that returns false has failed, and left the files in whole rows. */
#pragma once

#include "process/machine.h"
#include "process/process.h"

struct output_file {
    char path[PATH_MAX]; /* empty until it is chosen */
    int descriptor;      /* or -1 */
};

struct output_files {
    bool keeps_open; /* open between writes */
    struct output_file series, blocks;
    struct process process;
    struct machine machine;
    struct row row; /* the process's, less what the library has caused */
    int64_t time;   /* of the last sample */
    int own_io;
};

void output_files_open(struct output_files *files, bool keeps_open);

/* `own_threads` are the library's. */
bool output_files_write_sample(struct output_files *files, int own_threads);

/* Writes the blocks that have ended, and if `with_open`, the open ones as far as they have come. */
bool output_files_write_blocks(struct output_files *files, bool with_open);

/* Whether, at the last sample or look, the first thread had left and no more than `count` others
 * were there. */
bool output_files_main_thread_is_gone(const struct output_files *files, int count);

/* Once that has left: its exit status, as a shell would give it. */
int output_files_main_thread_status(void);
