#include "record/output/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"
#include "record/child.h"
#include "record/output/follower.h"
#include "record/output/logger.h"
#include "record/output/other_writers.h"
#include "record/output/relay.h"

static struct stream_state *state_of(const struct capture *capture, int number)
{
    return &capture->shared->streams[number];
}

static bool is_relayed(const struct stream *stream)
{
    return stream->kind > STREAM_FILE;
}

void capture_examine(struct capture *capture, struct plan *plan)
{
    struct stream *out = &capture->streams[STREAM_OUT], *err = &capture->streams[STREAM_ERR];

    *capture = (struct capture){.plan = plan, .to_logger = -1};
    stream_examine(out, STREAM_OUT, plan);
    stream_examine(err, STREAM_ERR, plan);
    if (stream_is_copied(out) && stream_is_copied(err) && stream_is_same_file(out, STDERR_FILENO))
        err->kind = STREAM_MERGED;
    for (int i = 0; i < STREAMS && plan_copies_output(plan); i++)
        *APPEND(plan->notes, plan->note_count) =
            (struct note){stream_name(i), stream_kind_name(capture->streams[i].kind)};
    if (plan->flush)
        *APPEND(plan->notes, plan->note_count) = (struct note){"flush", "yes"};
}

static bool start_logger(struct capture *capture)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t pid = fork();

    if (pid == 0) {
        close(ends[1]);
        child_detach("stdout-logger", capture->messages);
        logger_run(ends[0], capture->plan, capture->shared);
    }
    close(ends[0]);
    capture->to_logger = ends[1];
    capture->logger = pid > 0 ? pid : 0;
    return pid > 0;
}

[[noreturn]] static void run_reader(struct capture *capture, struct stream *stream)
{
    struct backlog backlog;

    stream_close(&capture->streams[!stream->number]);
    capture_close_write_ends(capture);
    child_detach(memory_format("%s-%s", stream_name(stream->number),
                               is_relayed(stream) ? "relay" : "follower"),
                 capture->messages);
    int wakeup = child_open_wakeup();

    backlog_open(&backlog, capture->to_logger, stream->number, capture->plan, capture->shared);
    if (is_relayed(stream))
        relay_run(stream, &backlog, wakeup);
    else
        follower_run(stream, &backlog, wakeup, capture->plan->launch.first_on_node);
    /* Close first, so that the stream's consumer sees EOF without waiting for the logger. */
    stream_close(stream);
    backlog_release(&backlog);
    backlog.state->ended = true;
    shared_state_wake_supervisor(capture->shared);
    backlog_close(&backlog);
    _exit(EXIT_SUCCESS);
}

static bool start_reader(struct capture *capture, struct stream *stream)
{
    pid_t pid = fork();

    if (pid == 0)
        run_reader(capture, stream);
    stream->reader = pid > 0 ? pid : 0;
    return pid > 0;
}

bool capture_start(struct capture *capture, struct shared_state *shared, int messages)
{
    capture->shared = shared;
    capture->messages = messages;
    bool logs = plan_copies_output(capture->plan) && start_logger(capture);

    for (struct stream *stream = capture->streams; stream < capture->streams + STREAMS; stream++) {
        if (!stream_is_copied(stream))
            continue;
        if (stream->kind == STREAM_FILE)
            state_of(capture, stream->number)->offset =
                follower_start_of(STDOUT_FILENO + stream->number);
        bool is_open = logs && stream_open(stream);

        if (is_open && stream->kind == STREAM_FILE)
            other_writers_start(stream, state_of(capture, stream->number), &capture->plan->launch);
        if (is_open && start_reader(capture, stream))
            continue;
        report("no copy of %s: %s", stream_name(stream->number), strerror(errno));
        stream_close(stream);
        stream->kind = STREAM_OTHER;
    }
    return logs;
}

/* Other descriptors for the same pipe, as after 3>&1, go through the relay too, to keep the order
 * of writes. Those for a terminal do not, as scripts keep them for reading. */
static void redirect_inherited(const struct stream *stream)
{
    const int *descriptors;

    for (size_t count = child_inherited(&descriptors); count--;)
        if ((fcntl(descriptors[count], F_GETFL) & O_ACCMODE) != O_RDONLY &&
            stream_is_same_file(stream, descriptors[count]))
            dup2(stream->write_end, descriptors[count]);
}

void capture_redirect(const struct capture *capture)
{
    for (int i = 0; i < STREAMS; i++) {
        bool is_merged = capture->streams[i].kind == STREAM_MERGED;
        const struct stream *stream = &capture->streams[is_merged ? STREAM_OUT : i];

        if (is_relayed(stream))
            dup2(stream->write_end, STDOUT_FILENO + i);
        if (stream->kind == STREAM_PIPE || stream->kind == STREAM_SOCKET)
            redirect_inherited(stream);
    }
}

void capture_close_write_ends(struct capture *capture)
{
    for (struct stream *stream = capture->streams; stream < capture->streams + STREAMS; stream++)
        close_if_open(&stream->write_end);
}

void capture_close(struct capture *capture)
{
    for (int i = 0; i < STREAMS; i++)
        stream_close(&capture->streams[i]);
    close_if_open(&capture->to_logger);
}

bool capture_merges_stderr(const struct capture *capture)
{
    return capture->streams[STREAM_ERR].kind == STREAM_MERGED &&
           capture->streams[STREAM_OUT].kind != STREAM_TERMINAL;
}

static bool is_flowing(const struct capture *capture, int number)
{
    return stream_is_copied(&capture->streams[number]) && !state_of(capture, number)->ended;
}

void capture_reap(struct capture *capture, pid_t pid)
{
    if (pid == capture->logger)
        capture->logger = 0;
    for (int i = 0; i < STREAMS; i++) {
        if (pid != capture->streams[i].reader)
            continue;
        capture->streams[i].reader = 0;
        state_of(capture, i)->waiting = 0;
        state_of(capture, i)->restarted = true;
    }
}

void capture_maintain(struct capture *capture, struct reaper *reaper)
{
    for (int i = 0; i < STREAMS; i++) {
        struct stream *stream = &capture->streams[i];

        if (!is_flowing(capture, i))
            stream_close(stream);
        else if (!stream->reader && start_reader(capture, stream) && reaper)
            reaper_disown(reaper, stream->reader);
    }
    if (capture->finishing && !is_flowing(capture, STREAM_OUT) && !is_flowing(capture, STREAM_ERR))
        close_if_open(&capture->to_logger);
    capture->shared->output_is_open = capture->to_logger >= 0;
}

bool capture_lacks_reader(const struct capture *capture)
{
    return (is_flowing(capture, STREAM_OUT) && !capture->streams[STREAM_OUT].reader) ||
           (is_flowing(capture, STREAM_ERR) && !capture->streams[STREAM_ERR].reader);
}

static bool copy_window_size(const struct stream *stream)
{
    struct winsize ours, jobs;

    return stream->kind == STREAM_TERMINAL && ioctl(stream->original, TIOCGWINSZ, &ours) == 0 &&
           ioctl(stream->source, TIOCGWINSZ, &jobs) == 0 &&
           memcmp(&ours, &jobs, sizeof ours) != 0 && ioctl(stream->source, TIOCSWINSZ, &ours) == 0;
}

/* The job got SIGWINCH when we did, and may have read the old size of its pseudo-terminal. So it
 * gets a second one, after a pause, as curses misses a SIGWINCH while it handles one. */
void capture_resize(const struct capture *capture)
{
    bool has_changed = false;

    for (int i = 0; i < STREAMS; i++)
        has_changed |= copy_window_size(&capture->streams[i]);
    if (has_changed) {
        clock_sleep(MILLISECONDS(50));
        kill(0, SIGWINCH);
    }
}

void capture_request_flush(struct capture *capture)
{
    for (int i = 0; i < STREAMS; i++) {
        const struct stream *stream = &capture->streams[i];

        if (!is_relayed(stream) && !capture->finishing)
            continue;
        state_of(capture, i)->asked++;
        if (stream->reader)
            kill(stream->reader, SIGCHLD);
    }
}

static bool has_answered(const struct capture *capture, int number)
{
    const struct stream_state *state = state_of(capture, number);

    return !is_flowing(capture, number) || state->answered == state->asked;
}

bool capture_is_flushed(const struct capture *capture)
{
    for (int i = 0; i < STREAMS; i++)
        if (is_relayed(&capture->streams[i]) && !has_answered(capture, i))
            return false;
    return true;
}

static bool has_unread(int pipe)
{
    int count = 0;

    return ioctl(pipe, FIONREAD, &count) == 0 && count > 0;
}

/* A parent may read our pipe only after we exit. The job's output would have fitted, but may not
 * once it is spliced or has our messages beside it. On anything but a pipe, fcntl just fails. */
static void enlarge_if_unread(int pipe)
{
    if (has_unread(pipe))
        fcntl(pipe, F_SETPIPE_SZ, 2 * fcntl(pipe, F_GETPIPE_SZ));
}

void capture_finish(struct capture *capture)
{
    capture->finishing = true;
    enlarge_if_unread(capture->streams[STREAM_OUT].original);
    enlarge_if_unread(STDERR_FILENO);
    capture_request_flush(capture);
    capture_maintain(capture, NULL);
}

bool capture_is_logged(const struct capture *capture)
{
    const struct shared_state *shared = capture->shared;

    if (!capture_is_flushed(capture))
        return true; /* a signal ended the wait for the output's consumer */
    for (int i = 0; i < STREAMS; i++)
        if (is_flowing(capture, i) ? !has_answered(capture, i) || state_of(capture, i)->waiting
                                   : capture->streams[i].reader != 0)
            return false;
    return !capture->logger ||
           (shared->output_is_open && shared->pieces_logged >= shared->pieces_sent);
}
