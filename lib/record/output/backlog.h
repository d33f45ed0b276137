/* The queue of the job's output from a relay or follower to the logger.
 *
 * The job never waits for the logs, and copying a flood would take a core from it. So a token
 * bucket admits 16 MB at once and 2 MB a second, and at most 32 MB wait for a logger that hangs.
 * Beyond that only the newest bytes are kept, after a gap. With no size limit, everything is
 * admitted, and a logger that is merely slow is waited for. */
#pragma once

#include <poll.h>

#include "base/text.h"
#include "record/plan.h"
#include "record/shared_state.h"

constexpr int PIECE_ROOM = 64 << 10;
constexpr int NEWEST_KEPT = 64 << 10;

/* One message on the logger's socket is this, and up to PIECE_ROOM bytes. */
struct piece_header {
    int64_t time;
    uint64_t lost;    /* bytes just before this piece */
    bool follows_gap; /* set even if `lost` is unknown */
    bool is_delayed;  /* it was written well before `time` */
    int stream;
};

struct piece {
    struct piece *next;
    size_t length;
    struct piece_header header;
    char bytes[];
};

struct piece_queue {
    struct piece *first, *last;
    size_t size;
};

struct backlog {
    int socket; /* to the logger, or -1 when that is gone */
    int stream;
    struct shared_state *shared;
    struct stream_state *state;
    bool keeps_all;
    bool is_delayed; /* copied to the header of each new piece */
    struct piece_queue admitted, newest;
    double credit;     /* bytes that may be admitted */
    int64_t credited;  /* steady time of the last refill */
    int64_t held_from; /* steady time since which `newest` has pieces, or 0 */
    uint64_t lost;     /* bytes dropped since the last admitted piece */
    bool has_gap, reported_hang;
};

void backlog_open(struct backlog *backlog, int socket, int stream, const struct plan *plan,
                  struct shared_state *shared);

/* Adds up to PIECE_ROOM bytes that came at a Unix time. */
void backlog_add(struct backlog *backlog, struct text bytes, int64_t time);

/* Reads up to `count` bytes from a descriptor and adds them. Returns how many it read. */
size_t backlog_read(struct backlog *backlog, int descriptor, size_t count, int64_t time);

/* Whether only the last NEWEST_KEPT bytes would be kept. The caller may then skip others. */
bool backlog_is_flooded(const struct backlog *backlog);
void backlog_skip(struct backlog *backlog, uint64_t count);

/* Admits the `newest` queue at once, as when the job has ended or stopped. */
void backlog_release(struct backlog *backlog);

/* Sends what the logger takes without blocking. Sets `event` to what the caller must poll before
 * the next call, and returns the timeout for that in milliseconds, or -1. */
int backlog_send(struct backlog *backlog, struct pollfd *event);

/* Sends the rest, however long that takes. */
void backlog_close(struct backlog *backlog);
