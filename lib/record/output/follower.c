#include "record/output/follower.h"

#include <fcntl.h>
#include <sys/inotify.h>

#include "base/memory.h"
#include "base/syscalls.h"
#include "process/proc.h"

/* Milliseconds between reads. inotify needs a timeout too: it misses writes from other hosts. */
constexpr int INOTIFY_PERIOD = 250;
constexpr int BUSY_PERIOD = 10;
constexpr int SLOW_PERIOD = 100;

/* Each inotify wakeup is charged BUSY_PERIOD. Once the charges exceed the elapsed time by
 * BURST_ALLOWANCE, the file is polled instead, until IDLE_READS reads in a row find nothing. */
#define BURST_ALLOWANCE MILLISECONDS(500)
constexpr int IDLE_READS = 3;

struct follower {
    const struct stream *stream;
    struct backlog *backlog;
    int wakeup, inotify;
    off_t old_size; /* of a file whose old contents the job writes over, or 0 */
};

off_t follower_start_of(int descriptor)
{
    struct stat status;

    if (fcntl(descriptor, F_GETFL) & O_APPEND && fstat(descriptor, &status) == 0)
        return status.st_size;
    return lseek(descriptor, 0, SEEK_CUR);
}

static int watch_file(int inotify, int descriptor)
{
    char path[PROC_LINK_ROOM];

    return inotify_add_watch(inotify, proc_descriptor(path, 0, descriptor), IN_MODIFY);
}

/* Returns whether the file had new bytes. The size comes from lseek, because fstat makes NFS write
 * out all that the job has pending. */
static bool read_new_bytes(struct follower *follower)
{
    const struct stream *stream = follower->stream;
    struct backlog *backlog = follower->backlog;
    off_t at = backlog->state->offset, end = lseek(stream->source, 0, SEEK_END);
    int64_t time = clock_real();

    if (end < at)
        at = follower->old_size = 0; /* it was truncated, as by "echo >/dev/stdout" */
    else if (end <= follower->old_size)
        end = lseek(stream->original, 0, SEEK_CUR);
    bool has_new_bytes = at < end;

    if (has_new_bytes && poll_one(stream->notices, POLLIN, 0) > 0)
        backlog->state->has_other_recorder = true;
    while (at < end) {
        if (backlog_is_flooded(backlog) && end - at > NEWEST_KEPT) {
            backlog_skip(backlog, (uint64_t)(end - NEWEST_KEPT - at));
            at = end - NEWEST_KEPT;
        }
        size_t wanted = end - at < PIECE_ROOM ? (size_t)(end - at) : PIECE_ROOM;

        if (lseek(stream->source, at, SEEK_SET) != at ||
            backlog_read(backlog, stream->source, wanted, time) < wanted)
            end = at = lseek(stream->source, 0, SEEK_CUR);
        else
            at += (off_t)wanted;
        backlog->state->offset = at;
    }
    backlog->state->offset = at;
    return has_new_bytes;
}

static bool is_wanted(const struct backlog *backlog)
{
    return !backlog->state->asked && shared_state_has_supervisor(backlog->shared);
}

/* Waits for inotify, SIGCHLD or the timeout, and then reads. */
static bool wait_and_read(struct follower *follower, int milliseconds)
{
    struct pollfd events[] = {{follower->wakeup, POLLIN, 0}, {follower->inotify, POLLIN, 0}, {0}};

    backlog_send(follower->backlog, &events[2]);
    poll(events, COUNT(events), milliseconds);
    drain(follower->wakeup);
    if (events[1].revents)
        drain(follower->inotify);
    return read_new_bytes(follower);
}

/* With inotify each write gets its own time stamp, but also costs the job more. So this returns
 * once the job writes too often. */
static void follow_by_inotify(struct follower *follower, int watch)
{
    int64_t paid_until = 0, now = 0;

    read_new_bytes(follower);
    while (is_wanted(follower->backlog) && paid_until <= now) {
        bool had_bytes = wait_and_read(follower, INOTIFY_PERIOD);

        now = clock_steady();
        paid_until = paid_until > now - BURST_ALLOWANCE ? paid_until : now - BURST_ALLOWANCE;
        paid_until += had_bytes ? MILLISECONDS(BUSY_PERIOD) : 0;
    }
    inotify_rm_watch(follower->inotify, watch);
}

void follower_run(const struct stream *stream, struct backlog *backlog, int wakeup,
                  bool uses_inotify)
{
    struct follower follower = {.stream = stream,
                                .backlog = backlog,
                                .wakeup = wakeup,
                                .inotify =
                                    uses_inotify ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1};

    if (stream->target.st_size > backlog->state->offset)
        follower.old_size = stream->target.st_size;
    while (is_wanted(backlog)) {
        int watch = watch_file(follower.inotify, stream->source);

        if (watch >= 0)
            follow_by_inotify(&follower, watch);
        for (int idle = 0; idle < IDLE_READS && is_wanted(backlog);)
            idle =
                wait_and_read(&follower, uses_inotify ? BUSY_PERIOD : SLOW_PERIOD) ? 0 : idle + 1;
    }
    read_new_bytes(&follower);
}
