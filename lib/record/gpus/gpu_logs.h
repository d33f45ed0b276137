/* Makes all of a run's GPU logs from two looping queries. */
#pragma once

#include <sys/types.h>

struct gpu_logs {
    char *folder;
    const char *gpu_command, *process_command; /* their first fields are as smipoll(1) says */
    long interval; /* the factor by which the queries are slower than 166 and 500 ms */
    pid_t recorder;
    const char *node; /* the name under which recorders list their jobs, or NULL */
    const char *name; /* of processes that are the job's wherever they run, or NULL */
};

/* Runs until the query of the GPUs ends, and reports why it did. */
void gpu_logs_record(const struct gpu_logs *settings);

/* Sends the rows to the rank that does that, unless it sees the same cards. */
void gpu_logs_relay(const struct gpu_logs *settings);
