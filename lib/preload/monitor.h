/* The monitor: a thread that samples its own process and does all the writing.
 *
 * It blocks all signals, so it takes none from the program, and a SIGPIPE or SIGXFSZ from its
 * writes stays pending in it. It has its own descriptor table, which the program cannot touch. */
#pragma once

/* Every request also writes the finished blocks. */
enum monitor_request {
    MONITOR_BLOCKS = 0,
    MONITOR_SAMPLE = 1,
    MONITOR_OPEN_BLOCKS = 2, /* write the open blocks up to now */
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

/* Waits until the requests are served, for two seconds at most. It is async-signal-safe, does
 * nothing after vfork, and keeps errno. */
void monitor_ask(unsigned requests);
