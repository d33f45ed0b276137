/* The bytes of a file or pipe as they arrive, unpacked if they are gzip. */
#pragma once

#include "base/text.h"

struct source {
    int descriptor;    /* or -1 */
    struct text bytes; /* what is left to read, if there is no descriptor */
    bool borrowed;     /* the descriptor is neither closed nor mapped */
    bool can_pause;    /* read() may block: it is no regular file */
    bool started;
    struct unpacker *unpacker;
    const char *fault; /* why reading failed */
    bool truncated;    /* gzip data stopped before its end */
};

void source_open(struct source *source, int descriptor);
void source_close(struct source *source);

/* Reads at most `room` bytes, which is LARGE_BUFFER / 32 or more. Returns 0 at the end and on a
 * fault. */
size_t source_read(struct source *source, char *to, size_t room);

/* Whether source_read has input to work on, waiting up to `milliseconds` for it; -1 is no limit. */
bool source_ready(const struct source *source, int milliseconds);
