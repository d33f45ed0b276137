#include "record/output/relay.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/syscalls.h"
#include "record/output/pipe_relay.h"
#include "record/output/terminal_relay.h"

/* More than a pipe holds: what comes after so much is from a process that the job left behind. */
constexpr int MOST_UNREAD = 2 << 20;

#define LONGEST_DELAY MILLISECONDS(100)

/* The bytes leave the job's socket only once they are passed on, so a kill loses none. */
static ssize_t pass_socket(const struct stream *stream, struct backlog *backlog)
{
    static char bytes[PIECE_ROOM];
    ssize_t count = recv(stream->source, bytes, sizeof bytes, MSG_PEEK);
    int64_t time = clock_real();

    if (count <= 0)
        return -1;
    count = send(stream->original, bytes, (size_t)count, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0)
        return (ssize_t)backlog_read(backlog, stream->source, (size_t)count, time);
    return errno == EAGAIN && poll_one(stream->original, POLLOUT, -1) > 0 ? 0 : -1;
}

static int sooner(int a, int b)
{
    return a < 0 || (b >= 0 && b < a) ? b : a;
}

void relay_run(const struct stream *stream, struct backlog *backlog, int wakeup)
{
    enum { SOURCE, ORIGINAL, WAKEUP, LOGGER, KEYBOARD, EVENTS };
    struct pollfd events[EVENTS] = {{stream->source, POLLIN, 0},
                                    {stream->original, 0, 0},
                                    {wakeup, POLLIN, 0},
                                    {-1, 0, 0},
                                    {-1, 0, 0}};
    struct stream_state *state = backlog->state;
    bool is_terminal = stream->kind == STREAM_TERMINAL;
    struct terminal_relay terminal;
    struct pipe_relay pipe;
    ssize_t since_asked = 0;

    if (is_terminal)
        terminal_relay_open(&terminal, stream, backlog);
    else if (stream->kind != STREAM_SOCKET)
        pipe_relay_open(&pipe, stream, backlog);
    for (;;) {
        unsigned asked = state->asked;
        int timeout =
            sooner(backlog_send(backlog, &events[LOGGER]),
                   is_terminal ? terminal_relay_expect(&terminal, &events[KEYBOARD]) : -1);
        ssize_t count = 0;

        poll(events, EVENTS, asked != state->answered ? 0 : timeout);
        if (events[WAKEUP].revents)
            drain(wakeup);
        int64_t before = clock_steady();

        if (is_terminal)
            count = terminal_relay_pass(&terminal, events[SOURCE].revents);
        else if (events[SOURCE].revents)
            count = stream->kind == STREAM_SOCKET ? pass_socket(stream, backlog)
                                                  : pipe_relay_pass(&pipe);
        if (count < 0 || events[ORIGINAL].revents)
            return;
        /* While a slow reader has held us up, the job may have written on. */
        if (events[SOURCE].revents)
            backlog->is_delayed =
                clock_steady() - before > LONGEST_DELAY && poll_one(stream->source, POLLIN, 0) > 0;
        since_asked = asked != state->answered ? since_asked + count : 0;
        if (asked != state->answered && (!events[SOURCE].revents || since_asked > MOST_UNREAD)) {
            /* Once the job has ended, do not wait for the logger on behalf of its orphans. */
            backlog->keeps_all &= backlog->shared->asked < STAGE_END;
            backlog_release(backlog);
            state->answered = asked;
            shared_state_wake_supervisor(backlog->shared);
        }
    }
}
