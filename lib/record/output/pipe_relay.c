#include "record/output/pipe_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include "base/output.h"
#include "record/syscalls.h"

/* Moves that follow each other within FLOOD_GAP are a flood once they are so many, or so large. */
#define FLOOD_GAP MILLISECONDS(5)
enum { FLOOD_MOVES = 50, FLOOD_BYTES = 1 << 20, FLOOD_CAPACITY = 1 << 20 };

enum { LONGEST_ANSWER = 16 << 10, MOST_LINES_SPLICED = 3 };

#define NAP (MILLISECONDS(1) / 16)

void pipe_relay_open(struct pipe_relay *relay, const struct stream *stream, struct backlog *backlog)
{
    *relay = (struct pipe_relay){
        .stream = stream, .backlog = backlog, .capacity = fcntl(stream->source, F_GETPIPE_SZ)};
    /* A relay before this one may have been killed with a copy in hand. */
    drain(stream->copy[0]);
}

/* splice(2) refuses a /dev/null that was opened for appending. Our own stdout is another. */
static bool splice_all(const struct stream *stream, size_t count)
{
    int target = stream->kind == STREAM_NULL ? STDOUT_FILENO : stream->original;

    while (count) {
        ssize_t moved = splice(stream->source, NULL, target, NULL, count, 0);

        if (moved > 0)
            count -= (size_t)moved;
        else if (moved < 0 && (errno == EAGAIN || errno == EINTR))
            poll_one(stream->original, POLLOUT, -1);
        else
            return false;
    }
    return true;
}

/* What the backlog would drop anyway goes to our stdout, which is /dev/null, without being read. */
static void take_copy(const struct pipe_relay *relay, size_t count, int64_t time)
{
    int copy = relay->stream->copy[0];
    ssize_t skipped = backlog_is_flooded(relay->backlog) && count > NEWEST_KEPT
                          ? splice(copy, NULL, STDOUT_FILENO, NULL, count - NEWEST_KEPT, 0)
                          : 0;

    if (skipped > 0)
        backlog_skip(relay->backlog, (uint64_t)skipped);
    backlog_read(relay->backlog, copy, skipped > 0 ? count - (size_t)skipped : count, time);
}

/* A spliced line takes a page of its own, so sixteen would fill a pipe that is not being read. */
static bool would_waste_pages(struct pipe_relay *relay, size_t count)
{
    int unread = 0;

    if (count >= PIPE_BUF / 2 || ioctl(relay->stream->original, FIONREAD, &unread) != 0 ||
        unread < relay->unread)
        relay->lines_unread = 0;
    relay->unread = unread + (int)count;
    return unread > 0 && ++relay->lines_unread > MOST_LINES_SPLICED;
}

/* write(2) adds to the last page. But a kill just after it has the next relay repeat the line, so
 * this is only for a reader that has stalled. */
static bool pass_by_write(const struct pipe_relay *relay, size_t count, int64_t time)
{
    const struct stream *stream = relay->stream;
    char bytes[PIPE_BUF];

    return read(stream->copy[0], bytes, count) == (ssize_t)count &&
           output_write(stream->original, (struct text){bytes, count}) == 0 &&
           backlog_read(relay->backlog, stream->source, count, time) == count;
}

/* Three programs on a pipe of 64 kB spend their time waking each other. Pages of pipes count toward
 * a limit for each user, so only a flood gets more. */
static void enlarge_pipes(struct pipe_relay *relay)
{
    const int pipes[] = {relay->stream->source, relay->stream->copy[0], relay->stream->original};

    for (int i = 0; i < 3; i++)
        if (fcntl(pipes[i], F_GETPIPE_SZ) < FLOOD_CAPACITY)
            fcntl(pipes[i], F_SETPIPE_SZ, FLOOD_CAPACITY);
    relay->capacity = fcntl(relay->stream->source, F_GETPIPE_SZ);
    relay->enlarged = true;
}

/* A write that has to wake the relay costs the job several times as much, so in a flood the relay
 * naps between moves. It leaves that off if no more gathers, as the job waits for an answer to each
 * line, or if a pipe that could not be widened fills up meanwhile. */
static void adapt_to_rate(struct pipe_relay *relay, size_t count, int64_t time)
{
    bool has_paused = time - relay->last > FLOOD_GAP;
    bool was_full = relay->capacity < FLOOD_CAPACITY && count > (size_t)relay->capacity * 3 / 4;
    bool is_dialogue = count < 2 * relay->before_naps && count < LONGEST_ANSWER;

    if (has_paused || was_full || is_dialogue)
        relay->moves = relay->before_naps = 0;
    relay->moved = count + (has_paused ? 0 : relay->moved);
    relay->last = time;
    if (relay->moved > FLOOD_BYTES && !relay->enlarged)
        enlarge_pipes(relay);
    if (++relay->moves > FLOOD_MOVES && count < (size_t)relay->capacity / 2) {
        relay->before_naps = relay->before_naps ? relay->before_naps : count;
        clock_sleep(NAP);
    }
}

ssize_t pipe_relay_pass(struct pipe_relay *relay)
{
    const struct stream *stream = relay->stream;
    ssize_t copied = tee(stream->source, stream->copy[1], INT_MAX, SPLICE_F_NONBLOCK);
    size_t count = (size_t)copied;
    int64_t time = clock_real();

    if (copied <= 0)
        return copied < 0 ? 0 : -1;
    if (would_waste_pages(relay, count)) {
        if (!pass_by_write(relay, count, time))
            return -1;
    } else {
        bool passed = splice_all(stream, count);

        take_copy(relay, count, time);
        if (!passed)
            return -1;
    }
    adapt_to_rate(relay, count, time);
    return copied;
}
