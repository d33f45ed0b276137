/* For the subreaper that starts a job: adds up the resource usage of the job's processes that it
 * waits for. The totals are in shared memory, so children that it forks later can read them. */
#pragma once

#include <sys/resource.h>

#include "process/row.h"

struct reaper;

/* Starts counting for this process. Its children other than `job`, which must have no children yet,
 * are not part of the job, nor are the processes in their sessions. NULL if out of memory. */
struct reaper *reaper_new(pid_t job);

/* Marks one more child as not part of the job. */
void reaper_disown(struct reaper *reaper, pid_t child);

/* Whether a child of the reaper is part of the job. */
bool reaper_owns(const struct reaper *reaper, pid_t child);

pid_t reaper_pid(const struct reaper *reaper);

/* Acts as wait4(-1, status, WNOHANG | WUNTRACED, usage), and counts it unless `reaper` is NULL. */
pid_t reaper_wait(struct reaper *reaper, int *status, struct rusage *usage);

/* Copies the counters and the largest peak RSS. False if they are being updated just now. */
bool reaper_read(const struct reaper *reaper, double values[VALUE_COUNT]);
