#include "collect/relay.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output.h"
#include "base/report.h"
#include "collect/child.h"
#include "process/row.h"

/* More than a pipe holds: what comes after so much is from a process that the job left behind. */
enum { MOST_WAITING = 1 << 20 };

struct copier {
    int from, log;
    bool lost;             /* some of the output */
    struct output stamped; /* has no buffer if it is not wanted */
    bool in_line;
};

static void write_stamped(struct copier *copier, struct text bytes, int64_t time)
{
    struct output *output = &copier->stamped;
    char stamp[CLOCK_TEXT_ROOM] = "";
    size_t length = (size_t)(stpcpy(row_put_time(stamp, time, 6), " ") - stamp);

    while (bytes.length) {
        const char *newline = memchr(bytes.at, '\n', bytes.length);
        struct text line = newline ? text_between(bytes.at, newline + 1) : bytes;
        char *to = output_reserve(output, sizeof stamp + line.length);

        memcpy(to, stamp, sizeof stamp);
        output->at = mempcpy(copier->in_line ? to : to + length, line.at, line.length);
        copier->in_line = !newline;
        bytes = text_after(bytes, line.length);
    }
    output_flush(output);
    if (output->error)
        report("the stamped output ends here: %s", strerror(output->error));
}

/* Returns how many bytes it copied; 0 when there will be no more. */
static size_t copy_some(struct copier *copier)
{
    static char buffer[64 << 10];
    ssize_t count = read(copier->from, buffer, sizeof buffer);
    int64_t time = clock_real();
    struct text bytes = {buffer, count > 0 ? (size_t)count : 0};
    int error = output_write(STDOUT_FILENO, bytes);
    int log_error = copier->log < 0 ? 0 : output_write(copier->log, bytes);

    if (copier->stamped.buffer && !copier->stamped.error)
        write_stamped(copier, bytes, time);
    if (log_error) {
        report("SIMLOG ends here: %s", strerror(log_error));
        copier->log = -1;
    }
    /* With no reader left, the job gets the SIGPIPE that it would have got alone. */
    if (error == EPIPE)
        return 0;
    if (error && !copier->lost)
        report("cannot pass the command's output on: %s", strerror(error));
    copier->lost |= error != 0;
    return bytes.length;
}

/* The recorder asks by shutting its end of `control` down, and the answer says if output was
 * lost. */
static _Noreturn void be_relay(struct copier copier, int control)
{
    struct pollfd events[] = {{copier.from, POLLIN, 0}, {control, POLLIN, 0}};
    size_t count, since_asked = 0;

    setsid();
    prctl(PR_SET_NAME, "stdout-relay");
    child_close_inherited();
    close(STDIN_FILENO);
    while (poll(events, 2, -1) > 0) {
        if (events[1].revents && (poll(events, 1, 0) == 0 || since_asked > MOST_WAITING)) {
            send(control, &copier.lost, sizeof copier.lost, MSG_NOSIGNAL);
            events[1].fd = -1;
        } else if ((count = copy_some(&copier))) {
            since_asked += events[1].revents ? count : 0;
        } else {
            break;
        }
    }
    send(control, &copier.lost, sizeof copier.lost, MSG_NOSIGNAL);
    _exit(EXIT_SUCCESS);
}

void relay_start(struct relay *relay, int log, int stamped)
{
    int ends[2], control[2];
    pid_t pid;

    *relay = (struct relay){.entrance = STDOUT_FILENO, .terminal = -1, .control = -1};
    if (log < 0)
        return;
    if (!child_channel(ends, isatty(STDOUT_FILENO)) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0 || (pid = fork()) < 0) {
        report("no SIMLOG: %s", strerror(errno));
        return;
    }
    if (pid == 0) {
        struct copier copier = {.from = ends[0], .log = log};

        close(ends[1]);
        close(control[0]);
        if (stamped >= 0)
            output_open(&copier.stamped, stamped);
        be_relay(copier, control[1]);
    }
    close(log);
    if (stamped >= 0)
        close(stamped);
    close(control[1]);
    relay->entrance = ends[1];
    relay->control = control[0];
    if (isatty(ends[0]))
        relay->terminal = ends[0];
    else
        close(ends[0]);
    relay_resize(relay);
}

void relay_resize(const struct relay *relay)
{
    struct winsize size;

    if (relay->terminal >= 0 && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(relay->terminal, TIOCSWINSZ, &size);
}

bool relay_drain(const struct relay *relay)
{
    bool lost = false;

    shutdown(relay->control, SHUT_WR);
    return read(relay->control, &lost, sizeof lost) <= 0 || !lost;
}
