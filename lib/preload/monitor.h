/* The thread that samples the program that it is in, and does all writing.
 *
 * It has all signals blocked, so it takes none from the program, and those that its writes raise
 * stay with it. It has a table of descriptors of its own, which the program cannot see or close. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whatever else is wished for, finished blocks are written. */
enum monitor_request {
    MONITOR_BLOCKS = 0,
    MONITOR_SAMPLE = 1,
    MONITOR_OPEN_BLOCKS = 2, /* write the open ones as far as they have come */
    MONITOR_STOP = 4,
    MONITOR_COUNT_THREADS = 8,
    MONITOR_END = MONITOR_SAMPLE | MONITOR_OPEN_BLOCKS | MONITOR_STOP,
};

/* Starts recording, in this process and in all that it forks. */
void monitor_start(void);

/* False from the first error on. */
bool monitor_is_recording(void);

/* Writes the last rows, and waits for the thread to end. */
void monitor_finish(void);

/* Whether the thread's capabilities differ from the caller's. It keeps errno. */
bool monitor_has_other_capabilities(void);

/* Ends the thread for a while. If that returns true, monitor_resume starts it again. Both keep
 * errno. */
bool monitor_pause(void);
void monitor_resume(void);

/* Waits until the wishes are met, or for two seconds. It is safe in a signal handler, does nothing
 * after vfork, and keeps errno. */
void monitor_ask(unsigned requests);
