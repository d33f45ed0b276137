/* Does tasks in child processes, as many at a time as there are CPUs to use. */
#pragma once

#include <stddef.h>

/* How many CPUs the process may use. */
size_t workers_count(void);

/* Starts a task, which says whether it went well. It sees a copy of the caller's memory. Within
 * another task, and where fork() fails, it is done before this returns. */
void workers_start(bool (*task)(void *subject), void *subject);

/* Waits for all tasks. Returns whether they went well. */
bool workers_wait(void);
