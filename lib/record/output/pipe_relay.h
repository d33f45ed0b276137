/* Moves the job's output from one pipe to another.
 *
 * tee(2) makes the copy for the logs, and splice(2) moves the pipe's pages. So the output is never
 * in the relay alone, and a kill loses none of it. A write of up to PIPE_BUF bytes lies within one
 * page, and so still arrives in one piece among those of other writers. */
#pragma once

#include "record/output/backlog.h"
#include "record/output/stream.h"

struct pipe_relay {
    const struct stream *stream;
    struct backlog *backlog;
    int capacity;       /* of the job's pipe */
    int64_t last;       /* Unix time of the last move */
    size_t moves;       /* splices since the last pause */
    size_t moved;       /* the bytes of those */
    size_t before_naps; /* the size of the move after which the naps began, or 0 */
    bool enlarged;
    int unread;       /* the bytes in the original pipe after the last move */
    int lines_unread; /* small moves since its reader last took any */
};

void pipe_relay_open(struct pipe_relay *relay, const struct stream *stream,
                     struct backlog *backlog);

/* Moves what is in the pipe. Returns the byte count, or -1 at EOF or if the consumer is gone. */
ssize_t pipe_relay_pass(struct pipe_relay *relay);
