#include "collect/backlog.h"

#include <errno.h>
#include <poll.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/report.h"

enum { MOST_WAITING = 32 << 20, LOGGER_PATIENCE = 1000 /* milliseconds */ };

struct waiting {
    struct waiting *next;
    size_t size;
    char message[];
};

/* False if it has to be tried again. */
static bool send_message(struct backlog *backlog, const void *message, size_t size)
{
    if (backlog->socket >= 0 &&
        send(backlog->socket, message, size, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
        if (errno == EAGAIN || errno == ENOBUFS)
            return false;
        report("SIMLOG ends here: its logger is gone");
        backlog->socket = -1;
    }
    if (backlog->socket < 0)
        backlog->board->output_queued = 0;
    return true;
}

void backlog_send(struct backlog *backlog)
{
    for (struct waiting *first;
         (first = backlog->first) && send_message(backlog, first->message, first->size);
         free(first)) {
        backlog->first = first->next;
        backlog->size -= sizeof *first + first->size;
    }
}

static bool keep(struct backlog *backlog, const void *message, size_t size)
{
    while (backlog->size > MOST_WAITING) {
        if (poll(&(struct pollfd){backlog->socket, POLLOUT, 0}, 1,
                 backlog->losing ? 0 : LOGGER_PATIENCE) <= 0)
            return false;
        backlog_send(backlog);
    }
    struct waiting *waiting = malloc(sizeof *waiting + size);

    if (!waiting)
        return false;
    *waiting = (struct waiting){.size = size};
    memcpy(waiting->message, message, size);
    *(backlog->first ? &backlog->last->next : &backlog->first) = waiting;
    backlog->last = waiting;
    backlog->size += sizeof *waiting + size;
    return true;
}

void backlog_add(struct backlog *backlog, struct piece *piece, size_t length)
{
    size_t size = offsetof(struct piece, bytes) + length;

    piece->follows_loss = backlog->losing;
    backlog->losing =
        (backlog->first || !send_message(backlog, piece, size)) && !keep(backlog, piece, size);
    if (backlog->losing && !backlog->board->output_lost)
        report("the file system of %s does not answer: output is passed on, but no longer logged",
               backlog->board->shown);
    if (backlog->losing)
        backlog->board->output_lost += length;
    else if (backlog->socket >= 0)
        backlog->board->output_queued += length;
}
