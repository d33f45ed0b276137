#include "record/output/backlog.h"

#include <errno.h>
#include <math.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"

constexpr int MOST_CREDIT = 16000000;
constexpr int CREDIT_PER_SECOND = 2000000;
constexpr int MOST_WAITING = 32000000;
constexpr int LOGGER_TIMEOUT = 1000; /* milliseconds */

/* During a flood, the `newest` queue is sent to the logger once in this time. */
#define HOLD_TIME NANOS

void backlog_open(struct backlog *backlog, int socket, int stream, const struct plan *plan,
                  struct shared_state *shared)
{
    *backlog = (struct backlog){.socket = socket,
                                .stream = stream,
                                .shared = shared,
                                .state = &shared->streams[stream],
                                .keeps_all = isinf(plan->max_size),
                                .credit = MOST_CREDIT,
                                .credited = clock_steady(),
                                .has_gap = shared->streams[stream].restarted};
}

static void push(struct piece_queue *queue, struct piece *piece)
{
    piece->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = piece;
    queue->last = piece;
    queue->size += sizeof *piece + piece->length;
}

static struct piece *pop(struct piece_queue *queue)
{
    struct piece *piece = queue->first;

    queue->first = piece->next;
    queue->size -= sizeof *piece + piece->length;
    return piece;
}

/* False if the socket is full. */
static bool send_piece(struct backlog *backlog, const struct piece *piece)
{
    if (backlog->socket < 0)
        return true;
    if (send(backlog->socket, &piece->header, sizeof piece->header + piece->length,
             MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) {
        backlog->shared->pieces_sent++;
        return true;
    }
    if (errno == EAGAIN || errno == ENOBUFS)
        return false;
    if (atomic_compare_exchange_strong(&backlog->shared->output_ended, &(int64_t){0},
                                       piece->header.time))
        report("the copies of the output end here: their logger is gone");
    backlog->socket = -1;
    return true;
}

static void send_admitted(struct backlog *backlog)
{
    while (backlog->admitted.first && send_piece(backlog, backlog->admitted.first))
        free(pop(&backlog->admitted));
    backlog->state->waiting = backlog->admitted.size;
}

static bool has_room(struct backlog *backlog)
{
    while (backlog->admitted.size > MOST_WAITING && backlog->keeps_all && !backlog->newest.first &&
           poll_one(backlog->socket, POLLOUT, LOGGER_TIMEOUT) > 0)
        send_admitted(backlog);
    if (backlog->admitted.size > MOST_WAITING && !backlog->reported_hang) {
        report("the file system of %s does not answer: output is passed on, but no longer logged",
               backlog->shared->display_path);
        backlog->reported_hang = true;
    }
    return backlog->admitted.size <= MOST_WAITING;
}

static bool has_credit(struct backlog *backlog)
{
    int64_t now = clock_steady();

    backlog->credit =
        fmin(backlog->credit + CREDIT_PER_SECOND * (double)(now - backlog->credited) / NANOS,
             MOST_CREDIT);
    backlog->credited = now;
    return backlog->credit > 0;
}

static void admit(struct backlog *backlog, struct piece *piece)
{
    piece->header.lost = backlog->lost;
    piece->header.follows_gap = backlog->has_gap;
    backlog->lost = 0;
    backlog->has_gap = false;
    backlog->credit -= backlog->keeps_all ? 0 : (double)piece->length;
    push(&backlog->admitted, piece);
}

static void drop_newest_beyond(struct backlog *backlog, size_t size)
{
    while (backlog->newest.size > size) {
        AUTO_FREE struct piece *oldest = pop(&backlog->newest);

        backlog->lost += oldest->length;
        backlog->has_gap = true;
    }
}

static void add_piece(struct backlog *backlog, struct piece *piece, size_t length, int64_t time)
{
    memset(piece, 0, sizeof *piece);
    piece->length = length;
    piece->header.time = time;
    piece->header.is_delayed = backlog->is_delayed;
    piece->header.stream = backlog->stream;
    if (!backlog_is_flooded(backlog) && has_credit(backlog) && has_room(backlog)) {
        admit(backlog, piece);
        send_admitted(backlog);
        return;
    }
    if (!backlog_is_flooded(backlog))
        backlog->held_from = clock_steady();
    push(&backlog->newest, piece);
    drop_newest_beyond(backlog, NEWEST_KEPT + PIECE_ROOM);
}

void backlog_add(struct backlog *backlog, struct text bytes, int64_t time)
{
    struct piece *piece = memory_resize(NULL, sizeof *piece + bytes.length, 1);

    memcpy(piece->bytes, bytes.at, bytes.length);
    add_piece(backlog, piece, bytes.length, time);
}

size_t backlog_read(struct backlog *backlog, int descriptor, size_t count, int64_t time)
{
    size_t done = 0;

    while (done < count) {
        size_t wanted = count - done < PIECE_ROOM ? count - done : PIECE_ROOM;
        struct piece *piece = memory_resize(NULL, sizeof *piece + wanted, 1);
        ssize_t length = read(descriptor, piece->bytes, wanted);

        if (length <= 0) {
            free(piece);
            break;
        }
        add_piece(backlog, piece, (size_t)length, time);
        done += (size_t)length;
    }
    return done;
}

bool backlog_is_flooded(const struct backlog *backlog)
{
    return backlog->held_from != 0;
}

void backlog_skip(struct backlog *backlog, uint64_t count)
{
    drop_newest_beyond(backlog, 0);
    backlog->lost += count;
    backlog->has_gap = true;
}

void backlog_release(struct backlog *backlog)
{
    while (backlog->newest.first)
        admit(backlog, pop(&backlog->newest));
    backlog->held_from = 0;
    send_admitted(backlog);
}

int backlog_send(struct backlog *backlog, struct pollfd *event)
{
    int64_t left = backlog->held_from + HOLD_TIME - clock_steady();
    bool had_some = backlog->admitted.first;

    send_admitted(backlog);
    if (backlog_is_flooded(backlog) && left <= 0 && backlog->admitted.size <= MOST_WAITING)
        backlog_release(backlog);
    if (had_some && !backlog->admitted.first && backlog->state->asked)
        shared_state_wake_supervisor(backlog->shared);
    *event = (struct pollfd){backlog->admitted.first ? backlog->socket : -1, POLLOUT, 0};
    return backlog_is_flooded(backlog) && left > 0 ? (int)(left / MILLISECONDS(1)) + 1 : -1;
}

void backlog_close(struct backlog *backlog)
{
    while (backlog->admitted.first && poll_one(backlog->socket, POLLOUT, -1) > 0)
        send_admitted(backlog);
}
