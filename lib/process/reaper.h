/* The accounts of a process that starts a job and adopts its orphans: what those of the job's
 * processes have used that it has waited for. They lie in memory that its later children share. */
#pragma once

#include <sys/resource.h>

#include "process/row.h"

struct reaper;

/* Opens accounts for this process. Its children other than `job`, which must have none yet, are no
 * part of the job, nor is what is in their sessions. NULL if there is no memory. */
struct reaper *reaper_new(pid_t job);

/* Takes one more child out of the job. */
void reaper_disown(struct reaper *reaper, pid_t child);

/* Whether a child of the reaper is part of the job. */
bool reaper_owns(const struct reaper *reaper, pid_t child);

pid_t reaper_pid(const struct reaper *reaper);

/* Does as wait4(-1, status, WNOHANG | WUNTRACED, usage), and keeps the accounts unless NULL. */
pid_t reaper_wait(struct reaper *reaper, int *status, struct rusage *usage);

/* Copies the counters and the largest peak. While they change, it returns false instead. */
bool reaper_read(const struct reaper *reaper, double values[VALUE_COUNT]);
