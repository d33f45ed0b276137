#include "record/output/terminal_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/output.h"
#include "base/syscalls.h"
#include "process/tree.h"

/* No event signals a tcsetattr or the start of a read, so both are polled. Milliseconds. */
constexpr int RAW_PERIOD = 10;
constexpr int COOKED_PERIOD = 100;

void terminal_relay_open(struct terminal_relay *relay, const struct stream *stream,
                         struct backlog *backlog)
{
    *relay = (struct terminal_relay){.stream = stream, .backlog = backlog, .modes = stream->modes};
}

static bool modes_equal(const struct termios *a, const struct termios *b)
{
    return a->c_iflag == b->c_iflag && a->c_oflag == b->c_oflag && a->c_lflag == b->c_lflag &&
           memcmp(a->c_cc, b->c_cc, sizeof a->c_cc) == 0;
}

/* In the background, the terminal's modes and keys are the shell's. */
static bool is_in_foreground(const struct terminal_relay *relay)
{
    pid_t supervisor = relay->backlog->shared->supervisor;

    if (!relay->stream->is_controlling)
        return true;
    pid_t group = shared_state_has_supervisor(relay->backlog->shared)
                      ? process_foreground_group(supervisor)
                      : -1;

    if (group > 0 && group == getpgid(supervisor))
        return true;
    while (group > 1 && group != supervisor)
        group = process_parent(group);
    return group == supervisor;
}

static void pass_modes_out(struct terminal_relay *relay, const struct termios *jobs)
{
    if (!modes_equal(jobs, &relay->modes) && is_in_foreground(relay) &&
        tcsetattr(relay->stream->original, TCSANOW, jobs) == 0) {
        relay->modes = *jobs;
        relay->job_set_modes = true;
    }
}

/* Copies the user's terminal modes to the pseudo-terminal: the job may set them through stdin. */
static void pass_modes_in(struct terminal_relay *relay)
{
    struct termios users = {0}, jobs = {0};

    if (tcgetattr(relay->stream->original, &users) == 0 && !modes_equal(&users, &relay->modes) &&
        is_in_foreground(relay) && tcgetattr(relay->stream->source, &jobs) == 0 &&
        modes_equal(&jobs, &relay->modes) &&
        tcsetattr(relay->stream->source, TCSANOW, &users) == 0) {
        relay->modes = users;
        relay->job_set_modes = false;
    }
}

static bool is_raw_for_job(const struct terminal_relay *relay)
{
    return relay->job_set_modes && !(relay->modes.c_lflag & ICANON);
}

/* Linux lets one process read a terminal at a time. So a zero-length read with O_NONBLOCK fails
 * with EAGAIN exactly if another read is under way. */
static bool is_being_read(const char *terminal)
{
    int descriptor = open(terminal, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    bool is_read = descriptor >= 0 && read(descriptor, &(char){0}, 0) < 0 && errno == EAGAIN;

    close_if_open(&descriptor);
    return is_read;
}

/* A program that has made stderr its stdin, as vim does after a pipe, may poll before it reads. */
static bool is_stdin_of_job(const struct terminal_relay *relay, const char *terminal)
{
    struct stat ours, theirs;
    struct tree tree;
    char path[PROC_LINK_ROOM];
    bool found = false;

    if (stat(terminal, &ours) != 0 || !tree_open(&tree, NULL))
        return false;
    tree_add(&tree, relay->backlog->shared->supervisor);
    tree_sample(&tree);
    for (const struct member *member = tree.members; member && !found; member = member->next) {
        proc_descriptor(path, member->process.pid, STDIN_FILENO);
        found = stat(path, &theirs) == 0 && theirs.st_rdev == ours.st_rdev;
    }
    tree_close(&tree);
    return found;
}

static void pass_keys(struct terminal_relay *relay)
{
    const struct stream *stream = relay->stream;
    const char *terminal = ptsname(stream->source);
    char *keys = relay->keys;

    relay->wants_keys = terminal && is_being_read(terminal) && is_in_foreground(relay);
    if (!terminal || poll_one(stream->keyboard, POLLIN, 0) <= 0)
        return;
    if (!relay->wants_keys && !(is_in_foreground(relay) && is_stdin_of_job(relay, terminal)))
        return;
    ssize_t count = read(stream->keyboard, keys, sizeof relay->keys);

    relay->echo = (struct text){keys, count > 0 && relay->modes.c_lflag & ECHO ? (size_t)count : 0};
    if (count == 0 && relay->modes.c_lflag & ICANON)
        keys[count++] = (char)relay->modes.c_cc[VEOF];
    if (count > 0)
        output_write(stream->source, (struct text){keys, (size_t)count});
}

int terminal_relay_expect(struct terminal_relay *relay, struct pollfd *event)
{
    *event = (struct pollfd){relay->wants_keys ? relay->stream->keyboard : -1, POLLIN, 0};
    if (relay->stream->keyboard < 0)
        return -1;
    return is_raw_for_job(relay) ? RAW_PERIOD : COOKED_PERIOD;
}

static bool adds_returns(const struct termios *modes)
{
    return (modes->c_oflag & (OPOST | ONLCR)) == (OPOST | ONLCR);
}

/* A read gives 4 kB at most, and may end within a line, or between the CR and LF of its end. */
static ssize_t read_lines(int source, char *bytes)
{
    size_t length = 0;
    ssize_t count;

    do {
        size_t room = PIECE_ROOM - length;

        count = read(source, bytes + length, room > PIPE_BUF ? room - PIPE_BUF : 1);
        length += count > 0 ? (size_t)count : 0;
    } while (count > 0 && bytes[length - 1] != '\n' && length < PIECE_ROOM);
    return length || (count < 0 && errno == EAGAIN) ? (ssize_t)length : -1;
}

/* Undoes ONLCR. */
static struct text without_returns(struct text text, char *to)
{
    const char *start = to;

    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] != '\r' || i + 1 == text.length || text.at[i + 1] != '\n')
            *to++ = text.at[i];
    return text_between(start, to);
}

/* The user's terminal has echoed the keys already. */
static struct text without_echo(struct terminal_relay *relay, struct text output)
{
    struct text echo = relay->echo;

    while (echo.length && output.length &&
           (*output.at == *echo.at || (*output.at == '\r' && *echo.at == '\n'))) {
        echo = text_after(echo, *output.at == *echo.at);
        output = text_after(output, 1);
    }
    relay->echo = output.length ? (struct text){0} : echo;
    return output;
}

ssize_t terminal_relay_pass(struct terminal_relay *relay, bool has_output)
{
    static char as_read[PIECE_ROOM], as_written[PIECE_ROOM];
    const struct stream *stream = relay->stream;
    ssize_t count = has_output ? read_lines(stream->source, as_read) : 0;
    int64_t time = clock_real();
    struct termios jobs = {0}, users = {0};

    tcgetattr(stream->source, &jobs);
    pass_modes_out(relay, &jobs);
    if (count > 0) {
        struct text bytes = without_echo(relay, (struct text){as_read, (size_t)count});
        struct text written = adds_returns(&jobs) ? without_returns(bytes, as_written) : bytes;

        /* If the job has since made the user's terminal raw, the lines keep their CRs. */
        tcgetattr(stream->original, &users);
        int error = output_write(stream->original, adds_returns(&users) ? written : bytes);

        if (written.length)
            backlog_add(relay->backlog, written, time);
        if (error)
            return -1;
    }
    if (count < 0 || poll_one(stream->source, POLLIN, 0) > 0)
        return count;
    pass_modes_in(relay);
    if (stream->keyboard >= 0)
        pass_keys(relay);
    return count;
}
