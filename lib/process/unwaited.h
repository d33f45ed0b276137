/* The CPU time of the children of a process that ignores SIGCHLD.
 *
 * The kernel adds theirs to no other process, and forgets it when they end. But a software counter
 * of perf_event_open(2) is inherited by children, and keeps it. Such a counter makes a context
 * switch 0.3 µs slower, so no other process gets one. */
#pragma once

#include "process/process.h"

/* Starts counting the children that a process has from now on. NULL if that fails, as where it is
 * not allowed. Here and below, `orphans` is the CPU time that the tree's reaper has waited for. */
struct unwaited *unwaited_new(const struct process *owner, double orphans);

/* Whether a descendant of the owner is being counted. */
bool unwaited_covers(const struct unwaited *unwaited, const struct process *process);

/* For each sample: read, then note the owner and each of its descendants, and then settle. That
 * returns the seconds of those that have ended. Counting stops with the owner's end. */
void unwaited_read(struct unwaited *unwaited);
void unwaited_note_living(struct unwaited *unwaited, const struct process *process);
double unwaited_settle(struct unwaited *unwaited, double orphans);

void unwaited_free(struct unwaited *unwaited);
