/* Makes the job's pseudo-terminal stand in for the user's terminal.
 *
 * Only stdout and stderr are replaced. stdin, /dev/tty and the process group stay the user's, so
 * job control and typing ahead work as ever. But programs also set modes through stdout, as curses
 * does, and read keys from stderr, as less does. So the modes of the two terminals are kept alike,
 * and keys are passed in while, and only while, a program waits for them there. */
#pragma once

#include "record/output/backlog.h"
#include "record/output/stream.h"

struct terminal_relay {
    const struct stream *stream;
    struct backlog *backlog;
    struct termios modes; /* of both terminals, when they were last equal */
    bool job_set_modes;   /* through the pseudo-terminal */
    bool wants_keys;
    char keys[PIPE_BUF]; /* the last that were passed in */
    struct text echo;    /* what the pseudo-terminal is yet to echo of those */
};

void terminal_relay_open(struct terminal_relay *relay, const struct stream *stream,
                         struct backlog *backlog);

/* Sets `event` to poll the keyboard, and returns the timeout in milliseconds, or -1. */
int terminal_relay_expect(struct terminal_relay *relay, struct pollfd *event);

/* Passes on modes, keys and any output. Returns the bytes of output, or -1 if either the job's side
 * or the user's terminal is closed. */
ssize_t terminal_relay_pass(struct terminal_relay *relay, bool has_output);
