/* Reads what the job writes to a regular file, as tail -f does. The job keeps its own descriptor.
 */
#pragma once

#include "record/output/backlog.h"
#include "record/output/stream.h"

/* Where the next write to a descriptor will go. */
off_t follower_start_of(int descriptor);

/* Goes on from the offset in the stream's state, until it is asked to finish or the supervisor is
 * gone. A user has only 128 instances of inotify, so unless it is to be `uses_inotify`, it takes
 * none, and looks ten times a second. */
void follower_run(const struct stream *stream, struct backlog *backlog, int wakeup,
                  bool uses_inotify);
