#include "collect/relay.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output.h"
#include "base/report.h"
#include "collect/backlog.h"
#include "collect/child.h"
#include "collect/logger.h"

/* More than a pipe holds: what comes after so much is from a process that the job left behind. */
enum { MOST_WAITING = 1 << 20 };

/* Alone, a job might have stopped at the first write that failed. SIMLOG takes only so much. */
enum { MOST_REFUSED = 10000000 };

#define NAP (MILLISECONDS(1) / 2)

struct copier {
    int from;
    struct backlog backlog;
    bool from_pipe;
    bool lost;        /* some of the output */
    uint64_t refused; /* bytes, since our stdout last took any */
};

static void note_refusal(struct copier *copier, int error, size_t count)
{
    if (!copier->lost)
        report("cannot pass the command's output on: %s", strerror(error));
    copier->lost = true;
    if (copier->refused <= MOST_REFUSED && copier->refused + count > MOST_REFUSED)
        report("SIMLOG pauses until stdout takes the output again");
    copier->refused += count;
}

/* Lines that come faster than they can be read one by one. A job that waits for the answer to each
 * line makes no flood, nor does one that writes blocks. */
static bool is_flood(struct text bytes)
{
    return bytes.length < PIPE_BUF && memchr(bytes.at, '\n', bytes.length - 1);
}

/* Returns how many bytes it copied; 0 when there will be no more. */
static size_t copy_some(struct copier *copier)
{
    static struct piece piece;
    ssize_t count = read(copier->from, piece.bytes, sizeof piece.bytes);

    if (count <= 0)
        return 0;
    piece.time = clock_real();
    struct text bytes = {piece.bytes, (size_t)count};
    int error = output_write(STDOUT_FILENO, bytes);

    if (!error)
        copier->refused = 0;
    if (copier->refused > MOST_REFUSED)
        copier->backlog.losing = true;
    else
        backlog_add(&copier->backlog, &piece, bytes.length);
    /* With no reader left, the job gets the SIGPIPE that it would have got alone. */
    if (error == EPIPE)
        return 0;
    if (error)
        note_refusal(copier, error, bytes.length);
    /* A write that has to wake us costs the job several times as much. */
    if (copier->from_pipe && is_flood(bytes))
        clock_sleep(NAP);
    return bytes.length;
}

/* The recorder asks by shutting its end of `control` down, and the answer says if output was
 * lost. */
static void copy_all(struct copier *copier, int control)
{
    struct backlog *backlog = &copier->backlog;
    struct pollfd events[] = {{copier->from, POLLIN, 0}, {control, POLLIN, 0}, {-1, POLLOUT, 0}};
    size_t count, since_asked = 0;

    while (poll(events, 3, -1) > 0) {
        if (events[2].revents)
            backlog_send(backlog);
        if (events[1].revents && (poll(events, 1, 0) == 0 || since_asked > MOST_WAITING)) {
            send(control, &copier->lost, sizeof copier->lost, MSG_NOSIGNAL);
            events[1].fd = -1;
        } else if (events[0].revents) {
            if (!(count = copy_some(copier)))
                break;
            since_asked += events[1].revents ? count : 0;
        }
        events[2].fd = backlog->first ? backlog->socket : -1;
    }
    backlog->board->output_is_open = false;
    send(control, &copier->lost, sizeof copier->lost, MSG_NOSIGNAL);
}

static _Noreturn void be_relay(struct copier copier, int control, int messages)
{
    setsid();
    prctl(PR_SET_NAME, "stdout-relay");
    child_close_inherited();
    close(STDIN_FILENO);
    dup2(messages, STDERR_FILENO);
    copier.from_pipe = !isatty(copier.from);
    copy_all(&copier, control);
    /* Nobody is to wait for the logger. */
    close(copier.from);
    close(STDOUT_FILENO);
    while (copier.backlog.first &&
           poll(&(struct pollfd){copier.backlog.socket, POLLOUT, 0}, 1, -1) > 0)
        backlog_send(&copier.backlog);
    _exit(EXIT_SUCCESS);
}

/* Returns a socket to it, or -1. */
static int start_logger(struct relay *relay, const struct plan *plan, struct board *board,
                        int messages)
{
    int ends[2];
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;

    if (pid < 0)
        return -1;
    close(ends[pid == 0]);
    if (pid == 0) {
        child_detach("stdout-logger", messages);
        logger_run(ends[0], plan, board);
    }
    relay->logger = pid;
    board->output_queued++;
    return ends[1];
}

void relay_start(struct relay *relay, const struct plan *plan, struct board *board, int messages)
{
    int logger = start_logger(relay, plan, board, messages), ends[2], control[2];
    pid_t pid;

    board->output_is_open = true;
    if (logger < 0 || !child_channel(ends, isatty(STDOUT_FILENO)) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0 || (pid = fork()) < 0) {
        report("no SIMLOG: %s", strerror(errno));
        return;
    }
    if (pid == 0) {
        close(ends[1]);
        close(control[0]);
        be_relay((struct copier){.from = ends[0], .backlog = {.socket = logger, .board = board}},
                 control[1], messages);
    }
    close(logger);
    close(control[1]);
    relay->pid = pid;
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

static bool is_our_child(pid_t pid)
{
    return pid && waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool relay_is_gone(const struct relay *relay)
{
    return !is_our_child(relay->pid) && !is_our_child(relay->logger);
}
