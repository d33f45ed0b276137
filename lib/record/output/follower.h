/* Reads what the job writes directly to a regular file, as tail -f does. */
#pragma once

#include "record/output/backlog.h"
#include "record/output/stream.h"

/* Where the next write to a descriptor will go. */
off_t follower_start_of(int descriptor);

/* Reads from the offset in the stream's state, until it is asked to finish or the supervisor is
 * gone. A user has only 128 inotify instances, so most ranks run without `uses_inotify`, and poll
 * ten times a second. */
void follower_run(const struct stream *stream, struct backlog *backlog, int wakeup,
                  bool uses_inotify);
