#include "record/output/other_writers.h"

#include <sys/socket.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/syscalls.h"
#include "process/process.h"
#include "process/threads.h"
#include "record/node.h"

/* A file may grow by this many bytes beyond the job's, so that a stray line costs no steps. */
constexpr int STRAY_BYTES = 100;

/* A recorder's socket is "FILE/PID:LAUNCH", where LAUNCH is 0 unless it is a rank. */
struct meeting {
    const char *file;
    unsigned long launch;
    bool has_met;
};

static bool is_self_or_ancestor(pid_t other)
{
    pid_t pid = getpid();

    while (pid > 0 && pid != other)
        pid = process_parent(pid);
    return pid > 0;
}

/* Takes a line of /proc/net/unix. Our job is part of the job of a recorder above us, and of that of
 * the other ranks, so those do not count. */
static bool tell_recorder(struct text line, void *context)
{
    struct meeting *meeting = context;
    const char *at = text_find(line, "@");
    struct text rest = at ? text_between(at + 1, text_end(line)) : line;

    if (!text_skip(&rest, meeting->file) || !text_skip(&rest, "/"))
        return true;
    AUTO_FREE char *part = text_copy(rest);
    char *colon;
    pid_t pid = (pid_t)strtol(part, &colon, 10);

    if (*colon != ':' || is_self_or_ancestor(pid) ||
        (meeting->launch && meeting->launch == strtoul(colon + 1, NULL, 16)))
        return true;
    int peer = node_open_socket(meeting->file, part, false);

    if (peer >= 0) {
        send(peer, "", 1, MSG_NOSIGNAL);
        close(peer);
        meeting->has_met = true;
    }
    return true;
}

/* Each binds before it looks, so of two that start together at least one sees the other. A pid
 * means nothing in another pid namespace, so the name includes ours. */
static bool meet_recorders(struct stream *stream, const struct launch *launch)
{
    struct stat pids = {0};

    stat("/proc/self/ns/pid", &pids);
    AUTO_FREE char *file =
        memory_format("telemetry/%u/%jx/%jx:%jx", geteuid(), (uintmax_t)pids.st_ino,
                      (uintmax_t)stream->target.st_dev, (uintmax_t)stream->target.st_ino);
    struct meeting meeting = {.file = file};

    if (launch->name)
        meeting.launch = crc32(0, (const Bytef *)launch->name, (uInt)strlen(launch->name));
    AUTO_FREE char *part = memory_format("%d:%lx", getpid(), meeting.launch);

    stream->notices = node_open_socket(file, part, true);
    proc_each((struct proc_file){"unix", .folder = "/proc/net"}, '\n', tell_recorder, &meeting);
    return meeting.has_met;
}

static double read_wchar(struct proc_file io)
{
    double bytes;

    proc_fields(io, (struct proc_field[]){{"wchar:", &bytes}, {0}});
    return bytes;
}

static void each_child(pid_t pid, proc_visitor *visit, void *context)
{
    struct threads threads = {0};

    threads_each_child(&threads, pid, visit, context);
    threads_close(&threads);
}

/* Where a descriptor leads, as a new string; or NULL. Unlike stat, readlink cannot hang. */
static char *path_of(pid_t pid, int descriptor)
{
    char link[PROC_LINK_ROOM], path[PATH_MAX];
    ssize_t length = readlink(proc_descriptor(link, pid, descriptor), path, sizeof path);

    return length > 0 ? memory_format("%.*s", (int)length, path) : NULL;
}

static bool holds(pid_t pid, const char *path)
{
    AUTO_FREE char *out = path_of(pid, STDOUT_FILENO), *err = path_of(pid, STDERR_FILENO);

    return (out && strcmp(out, path) == 0) || (err && strcmp(err, path) == 0);
}

struct tally {
    const char *path;
    const struct reaper *reaper;
    double bytes;
};

static void add_neighbour(pid_t pid, void *context)
{
    struct tally *tally = context;

    if (pid == getpid() || !holds(pid, tally->path))
        return;
    each_child(pid, add_neighbour, tally);
    tally->bytes = number_sum(tally->bytes, read_wchar((struct proc_file){"io", .pid = pid}));
}

/* All that was ever written by the processes around us that have a file as stdout or stderr, such
 * as a batch script and its other commands. A count includes the children that were waited for. */
static double written_by_neighbours(const char *path)
{
    struct tally tally = {.path = path};
    pid_t top = getppid();

    while (holds(top, path) && process_parent(top) > 0)
        top = process_parent(top);
    if (holds(top, path))
        add_neighbour(top, &tally);
    else
        each_child(top, add_neighbour, &tally);
    return tally.bytes;
}

/* Children come first, so one that is waited for meanwhile is not missed. */
static void add_leftover(pid_t pid, void *context)
{
    struct tally *tally = context;

    if (!reaper_owns(tally->reaper, pid))
        return;
    each_child(pid, add_leftover, tally);
    tally->bytes += read_wchar((struct proc_file){"io", .pid = pid});
}

/* By the job's processes, ended or left behind; NaN if any of them cannot be read. */
static double written_by_job(const struct reaper *reaper)
{
    double values[VALUE_COUNT];

    if (!reaper || !reaper_read(reaper, values))
        return NAN;
    struct tally tally = {.reaper = reaper, .bytes = values[VALUE_WCHAR]};

    each_child(getpid(), add_leftover, &tally);
    return tally.bytes;
}

void other_writers_start(struct stream *stream, struct stream_state *state,
                         const struct launch *launch)
{
    if (!proc_is_usable())
        return;
    state->has_other_recorder = meet_recorders(stream, launch);
    /* The neighbours of a rank are the other ranks. */
    if (launch->name || state->has_other_recorder)
        return;
    stream->before.path = path_of(0, stream->original);
    if (!stream->before.path)
        return;
    stream->before.offset = state->offset;
    stream->before.messages = read_wchar(proc_own_file("io", NULL));
    stream->before.neighbours = written_by_neighbours(stream->before.path);
}

void other_writers_finish(const struct stream *stream, struct stream_state *state,
                          const struct reaper *reaper)
{
    if (!stream->before.path || state->has_other_recorder)
        return;
    double growth = (double)(state->offset - stream->before.offset);
    double messages = read_wchar(proc_own_file("io", NULL)) - stream->before.messages;
    double excess = growth - written_by_job(reaper) - messages;

    state->has_other_writer =
        excess > STRAY_BYTES &&
        written_by_neighbours(stream->before.path) - stream->before.neighbours > excess / 2;
}
