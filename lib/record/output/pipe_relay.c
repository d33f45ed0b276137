#include "record/output/pipe_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include "base/output.h"
#include "base/syscalls.h"

/* A flood is FLOOD_MOVES splices, or FLOOD_BYTES bytes, with no pause longer than FLOOD_GAP. */
#define FLOOD_GAP MILLISECONDS(5)
constexpr int FLOOD_MOVES = 50;
constexpr int FLOOD_BYTES = 1 << 20;
constexpr int FLOOD_CAPACITY = 1 << 20;

constexpr int LONGEST_ANSWER = 16 << 10;
constexpr int MOST_LINES_SPLICED = 3;

#define NAP (MILLISECONDS(1) / 16)

void pipe_relay_open(struct pipe_relay *relay, const struct stream *stream, struct backlog *backlog)
{
    *relay = (struct pipe_relay){
        .stream = stream, .backlog = backlog, .capacity = fcntl(stream->source, F_GETPIPE_SZ)};
    /* A previous relay may have been killed between tee() and reading the copy. */
    drain(stream->copy[0]);
}

/* splice(2) refuses a /dev/null opened with O_APPEND. The relay's own stdout is one without. */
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

/* Each splice takes one of a pipe's 16 slots, so 16 lines would fill a pipe that is not read. */
static bool would_waste_pages(struct pipe_relay *relay, size_t count)
{
    int unread = 0;

    if (count >= PIPE_BUF / 2 || ioctl(relay->stream->original, FIONREAD, &unread) != 0 ||
        unread < relay->unread)
        relay->lines_unread = 0;
    relay->unread = unread + (int)count;
    return unread > 0 && ++relay->lines_unread > MOST_LINES_SPLICED;
}

/* write(2) appends to the pipe's last page. But if the relay is killed just after it, the next one
 * repeats the line, so this is only for a consumer that has stalled. */
static bool pass_by_write(const struct pipe_relay *relay, size_t count, int64_t time)
{
    const struct stream *stream = relay->stream;
    char bytes[PIPE_BUF];

    return read(stream->copy[0], bytes, count) == (ssize_t)count &&
           output_write(stream->original, (struct text){bytes, count}) == 0 &&
           backlog_read(relay->backlog, stream->source, count, time) == count;
}

/* With pipes of 64 kB, job, relay and consumer spend their time waking each other. Pipe pages count
 * toward pipe-user-pages-soft, so only a flood gets larger pipes. */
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
 * sleeps between splices. It stops that if the batches do not grow, because the job waits for an
 * answer to each line, or if a pipe that could not be enlarged fills up meanwhile. */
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
