/* The job's output on its way from a relay or follower to the logger.
 *
 * The job never waits for the logs, and copying a flood would take a core from it. So after a first
 * 16 MB, no more than 2 MB a second are taken in, and no more than 32 MB wait for a logger that
 * hangs. Of what comes beyond that, only the newest is kept, and follows a gap. With no limit of
 * size, all is taken in, and a logger that is only slow is waited for. */
#pragma once

#include <poll.h>

#include "base/text.h"
#include "record/plan.h"
#include "record/shared_state.h"

enum { PIECE_ROOM = 64 << 10, NEWEST_KEPT = 64 << 10 };

/* One message on the logger's socket is this, and up to PIECE_ROOM bytes. */
struct piece_header {
    int64_t time;
    uint64_t lost;    /* bytes just before this piece */
    bool follows_gap; /* also if their number is not known */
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
    bool is_delayed; /* so is what is added now */
    struct piece_queue admitted, newest;
    double credit;     /* bytes that may be admitted */
    int64_t credited;  /* steady time up to which they have been added */
    int64_t held_from; /* likewise, since when there are `newest` */
    uint64_t lost;     /* bytes before the first of those */
    bool has_gap, reported_hang;
};

void backlog_open(struct backlog *backlog, int socket, int stream, const struct plan *plan,
                  struct shared_state *shared);

/* Adds up to PIECE_ROOM bytes that came at a Unix time. */
void backlog_add(struct backlog *backlog, struct text bytes, int64_t time);

/* Adds so many bytes from a descriptor, and returns how many there were. */
size_t backlog_read(struct backlog *backlog, int descriptor, size_t count, int64_t time);

/* Whether only the last NEWEST_KEPT bytes would be kept. The caller may then skip others. */
bool backlog_is_flooded(const struct backlog *backlog);
void backlog_skip(struct backlog *backlog, uint64_t count);

/* Admits the newest now, as the job has ended or stopped. */
void backlog_release(struct backlog *backlog);

/* Sends as much as the logger takes at once. Then sets what to poll for before the next call, and
 * returns the milliseconds to do that for at most, or -1. */
int backlog_send(struct backlog *backlog, struct pollfd *event);

/* Sends the rest, however long that takes. */
void backlog_close(struct backlog *backlog);
