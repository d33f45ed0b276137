/* The job's output on its way from the relay to the logger. What the logger cannot take yet waits
 * in memory, up to 32 MB. */
#pragma once

#include "base/text.h"
#include "collect/board.h"

enum { PIECE_ROOM = 64 << 10 };

/* One message on the socket, which has only as many bytes as were read. */
struct piece {
    int64_t time;
    bool follows_loss;
    char bytes[PIECE_ROOM];
};

struct backlog {
    int socket; /* to the logger, or -1 when that is gone */
    struct board *board;
    struct waiting *first, *last;
    size_t size;
    bool losing;
};

/* If the backlog is full, this waits for a logger that is slow, but not for one that hangs: then
 * the piece is lost, which is reported. */
void backlog_add(struct backlog *backlog, struct piece *piece, size_t length);

/* Sends as much as the logger takes at once. */
void backlog_send(struct backlog *backlog);
