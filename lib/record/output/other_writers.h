/* Finds out whether the regular file of a stream has writers besides the job. A follower cannot
 * tell who wrote what, so its copy then mixes them. There are two signs:
 *
 * - Another recorder follows the same file. Recorders find each other by abstract Unix sockets that
 *   are named after it.
 * - The file grew by clearly more than all that the job wrote, by wchar in /proc/PID/io. That count
 *   lacks mmap, splice, children that nobody waits for, and a server that writes for the job. So
 *   the processes around the recorder that hold the file must also have written most of the rest.
 *
 * The supervisor calls these, so none of them touches the file's file system. */
#pragma once

#include "process/reaper.h"
#include "record/output/stream.h"
#include "record/shared_state.h"

/* Before the job starts: tells the file's other recorders of this one, and opens `stream->notices`
 * for those that come later. */
void other_writers_start(struct stream *stream, struct stream_state *state,
                         const struct launch *launch);

/* Once the follower has ended: looks for the second sign. */
void other_writers_finish(const struct stream *stream, struct stream_state *state,
                          const struct reaper *reaper);
