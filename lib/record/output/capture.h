/* The supervisor's side of copying the job's stdout and stderr.
 *
 *     job -> file                 job -> pipe, socket or terminal
 *              |                           |
 *          follower -> logger <-------- relay -> the one that we were given
 *
 * Followers, relays and the logger are processes. A relay lasts as long as anything can write to
 * it, so the job is not cut off when the supervisor is killed, nor is a process that it leaves
 * behind. The supervisor keeps both sides of a relay open, so the job only waits while one is
 * replaced. */
#pragma once

#include "process/reaper.h"
#include "record/output/stream.h"
#include "record/shared_state.h"

struct capture {
    const struct plan *plan;
    struct shared_state *shared;
    struct stream streams[STREAMS];
    int messages;  /* the helpers' stderr */
    int to_logger; /* a socket, or -1 */
    pid_t logger;  /* or 0 */
    bool finishing;
};

/* Finds out where stdout and stderr lead, and adds that to the plan's notes. */
void capture_examine(struct capture *capture, struct plan *plan);

/* Starts the helpers, and returns whether the logger runs. A stream that cannot be copied is
 * reported, and left alone. All signals must be blocked. */
bool capture_start(struct capture *capture, struct shared_state *shared, int messages);

/* In the job's process: dup2s the relays' write ends onto stdout and stderr. */
void capture_redirect(const struct capture *capture);

/* In the supervisor, once the job has been forked. */
void capture_close_write_ends(struct capture *capture);

/* In any other helper: closes all descriptors of the capture. */
void capture_close(struct capture *capture);

/* Whether a message on our stderr could land in the middle of what the job writes to stdout. */
bool capture_merges_stderr(const struct capture *capture);

/* Takes note of a child that has been waited for, if it is one of the helpers. */
void capture_reap(struct capture *capture, pid_t pid);

/* Closes streams that have ended, and restarts relays and followers that were killed. `reaper`,
 * which may be NULL, is told that the new ones are not the job's. */
void capture_maintain(struct capture *capture, struct reaper *reaper);

/* Whether a relay or follower is still to be restarted. */
bool capture_lacks_reader(const struct capture *capture);

/* Gives the job's terminal the size of ours. */
void capture_resize(const struct capture *capture);

/* Asks the relays to pass on all that has been written so far, and tells whether they have. */
void capture_request_flush(struct capture *capture);
bool capture_is_flushed(const struct capture *capture);

/* capture_request_flush for a job that has ended. It also makes the followers exit. */
void capture_finish(struct capture *capture);

/* After capture_finish: whether all output is logged, and the helpers that are done have exited. */
bool capture_is_logged(const struct capture *capture);
