#include "record/output/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/syscalls.h"
#include "base/text.h"
#include "process/proc.h"
#include "record/child.h"

const char *stream_name(int number)
{
    return number ? "stderr" : "stdout";
}

const char *stream_kind_name(enum stream_kind kind)
{
    static const char *const names[] = {"closed", "other", "stdout", "file",
                                        "pipe",   "null",  "socket", "terminal"};

    return names[kind];
}

static bool identify(int descriptor, struct stat *target)
{
    unsigned device;

    if (fstat(descriptor, target) != 0)
        return false;
    if (S_ISCHR(target->st_mode) && isatty(descriptor) && ioctl(descriptor, TIOCGDEV, &device) == 0)
        target->st_rdev = device;
    return true;
}

bool stream_is_same_file(const struct stream *stream, int descriptor)
{
    struct stat target;

    if (!identify(descriptor, &target))
        return false;
    if (S_ISCHR(target.st_mode))
        return S_ISCHR(stream->target.st_mode) && target.st_rdev == stream->target.st_rdev;
    return target.st_dev == stream->target.st_dev && target.st_ino == stream->target.st_ino;
}

static bool has_socket_option(int descriptor, int option, int wanted)
{
    int value;

    return getsockopt(descriptor, SOL_SOCKET, option, &value, &(socklen_t){sizeof value}) == 0 &&
           value == wanted;
}

/* bash has job control only if its stderr is the controlling terminal. A command is taken to start
 * a shell for the user if it ends in the name of one, options aside, as "env A=1 bash -l" does, or
 * if it is like "apptainer shell IMAGE". */
static bool starts_interactive_shell(char *const *command)
{
    bool has_subcommand = command[1] && strcmp(command[1], "shell") == 0, ends_in_shell = false;

    for (; *command; command++) {
        for (struct text rest = text_of(*command), word; (word = text_word(&rest)).length;) {
            if (*word.at != '-')
                ends_in_shell = text_among(text_basename(word), "sh|bash|ksh|zsh|csh|tcsh");
        }
    }
    return (has_subcommand || ends_in_shell) && isatty(STDIN_FILENO);
}

/* Only what a relay can imitate is relayed: not a device whose writes can fail, a pipe with no
 * reader or with O_DIRECT, or a pipe or socket that the job may also read. */
static enum stream_kind kind_of(const struct stream *stream, int descriptor,
                                const struct plan *plan)
{
    int flags = fcntl(descriptor, F_GETFL);
    mode_t mode = stream->target.st_mode;

    if ((flags & O_ACCMODE) == O_RDONLY || poll_one(descriptor, 0, 0) != 0)
        return STREAM_OTHER;
    if (S_ISREG(mode))
        return STREAM_FILE;
    if (S_ISFIFO(mode) && (flags & (O_ACCMODE | O_DIRECT)) == O_WRONLY)
        return STREAM_PIPE;
    if (S_ISSOCK(mode) && has_socket_option(descriptor, SO_DOMAIN, AF_UNIX) &&
        has_socket_option(descriptor, SO_TYPE, SOCK_STREAM) &&
        !stream_is_same_file(stream, STDIN_FILENO))
        return STREAM_SOCKET;
    if (S_ISCHR(mode) && stream->target.st_rdev == makedev(1, 3) && plan->flush)
        return STREAM_NULL;
    return isatty(descriptor) && !starts_interactive_shell(plan->command) ? STREAM_TERMINAL
                                                                          : STREAM_OTHER;
}

void stream_examine(struct stream *stream, int number, const struct plan *plan)
{
    int descriptor = STDOUT_FILENO + number;

    *stream = (struct stream){.number = number,
                              .original = -1,
                              .write_end = -1,
                              .source = -1,
                              .copy = {-1, -1},
                              .keyboard = -1,
                              .notices = -1};
    /* A descriptor with FD_CLOEXEC is only supervisor_reserve_stdio's filler for a closed one. */
    if (plan_copies_output(plan) && fcntl(descriptor, F_GETFD) == 0 &&
        identify(descriptor, &stream->target))
        stream->kind = kind_of(stream, descriptor, plan);
}

static int reopen_for_reading(int descriptor)
{
    char path[PROC_LINK_ROOM];

    return open(proc_descriptor(path, 0, descriptor), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

static bool open_pipes(struct stream *stream, int ends[2])
{
    int capacity = fcntl(stream->original, F_GETPIPE_SZ);

    if (pipe2(ends, O_CLOEXEC) != 0 || pipe2(stream->copy, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    if (capacity > 0)
        fcntl(ends[0], F_SETPIPE_SZ, capacity);
    /* Some sandboxes lack tee(2). */
    return tee(ends[0], stream->copy[1], 1, SPLICE_F_NONBLOCK) < 0 && errno == EAGAIN;
}

static bool open_terminal(struct stream *stream, int ends[2])
{
    struct winsize size;

    if (!child_open_terminal(ends)) {
        ends[0] = ends[1] = -1;
        return false;
    }
    stream->is_controlling = tcgetsid(stream->original) == getsid(0);
    if (stream->is_controlling)
        stream->keyboard = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    else if (stream_is_same_file(stream, STDIN_FILENO))
        stream->keyboard = reopen_for_reading(stream->original);
    if (ioctl(stream->original, TIOCGWINSZ, &size) == 0)
        ioctl(ends[0], TIOCSWINSZ, &size);
    return tcgetattr(stream->original, &stream->modes) == 0 &&
           tcsetattr(ends[1], TCSANOW, &stream->modes) == 0 &&
           fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

static bool open_ends(struct stream *stream, int ends[2])
{
    if (stream->kind == STREAM_FILE)
        return (ends[0] = reopen_for_reading(stream->original)) >= 0;
    if (stream->kind == STREAM_SOCKET)
        return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    return stream->kind == STREAM_TERMINAL ? open_terminal(stream, ends) : open_pipes(stream, ends);
}

bool stream_open(struct stream *stream)
{
    int ends[2] = {-1, -1};

    stream->original = fcntl(STDOUT_FILENO + stream->number, F_DUPFD_CLOEXEC, 0);
    bool opened = stream->original >= 0 && open_ends(stream, ends);

    stream->source = ends[0];
    stream->write_end = ends[1];
    return opened;
}

void stream_close(struct stream *stream)
{
    int *const all[] = {&stream->original, &stream->write_end, &stream->source, &stream->copy[0],
                        &stream->copy[1],  &stream->keyboard,  &stream->notices};

    for (size_t i = 0; i < COUNT(all); i++)
        close_if_open(all[i]);
}
