/* Copies what the job writes to our pipe, socket or pseudo-terminal to the original descriptor, and
 * to the backlog. */
#pragma once

#include "record/output/backlog.h"
#include "record/output/stream.h"

/* Returns when nobody can write to the stream any more, or nobody reads it. Once the caller and the
 * supervisor have closed it, the job gets the SIGPIPE or EIO that it would have got alone. */
void relay_run(const struct stream *stream, struct backlog *backlog, int wakeup);
