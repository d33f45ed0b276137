/* The two files in which a process is recorded: its series and its blocks. Only the monitor thread
 * calls these functions. After a failed write, the files hold only complete rows. */
#pragma once

#include "process/machine.h"
#include "process/process.h"

struct output_file {
    char path[PATH_MAX]; /* empty until it is chosen */
    int descriptor;      /* or -1 */
};

struct output_files {
    bool keeps_open; /* the files stay open between writes */
    struct output_file series, blocks;
    struct process process;
    struct machine machine;
    struct row row; /* the process's row, less the library's own usage */
    int64_t time;   /* of the last sample */
    int own_io;
};

void output_files_open(struct output_files *files, bool keeps_open);

/* `own_threads` is the number of the library's threads, which are not counted. */
bool output_files_write_sample(struct output_files *files, int own_threads);

/* Writes the finished blocks, and if `with_open`, the open ones up to now. */
bool output_files_write_blocks(struct output_files *files, bool with_open);

/* Whether, at the last process_read, the main thread had exited and at most `count` were left. */
bool output_files_main_thread_is_gone(const struct output_files *files, int count);

/* The status with which the main thread has exited, as a shell would give it. */
int output_files_main_thread_status(void);
