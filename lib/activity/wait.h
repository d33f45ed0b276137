/* Sees what a thread is waiting for just now. */
#pragma once

#include "process/threads.h"

/* Sets `wait` and `descriptor` of the thread's activity. False, with nothing changed, if the thread
 * is not waiting. */
bool wait_observe(pid_t pid, struct thread *thread);
