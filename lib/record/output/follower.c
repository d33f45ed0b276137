#include "record/output/follower.h"

#include <fcntl.h>
#include <sys/inotify.h>

#include "base/memory.h"
#include "process/proc.h"
#include "record/syscalls.h"

/* Milliseconds between looks. inotify does not see what other hosts write. */
enum { LOOK_WITH_NOTICE = 250, LOOK_WHILE_BUSY = 10, LOOK_AT_LEISURE = 100 };

/* A job is busy when it writes more often than it would then be looked at, beyond what it has saved
 * up, and is calm again after so many looks in vain. */
#define SAVINGS MILLISECONDS(500)
enum { CALM_LOOKS = 3 };

struct follower {
    const struct stream *stream;
    struct backlog *backlog;
    int bell, notices;
    off_t old_size; /* of a file whose old contents the job writes over, or 0 */
};

off_t follower_start_of(int descriptor)
{
    struct stat status;

    if (fcntl(descriptor, F_GETFL) & O_APPEND && fstat(descriptor, &status) == 0)
        return status.st_size;
    return lseek(descriptor, 0, SEEK_CUR);
}

static int watch_file(int notices, int descriptor)
{
    char path[PROC_FOLDER_ROOM];

    proc_descriptor(path, 0, descriptor);
    return inotify_add_watch(notices, path, IN_MODIFY);
}

/* Returns whether there were any. The size is not asked of fstat, which makes NFS write out all
 * that the job has pending. */
static bool read_news(struct follower *follower)
{
    const struct stream *stream = follower->stream;
    struct backlog *backlog = follower->backlog;
    off_t at = backlog->state->offset, end = lseek(stream->source, 0, SEEK_END);
    int64_t time = clock_real();

    if (end < at)
        at = follower->old_size = 0; /* it was truncated, as by "echo >/dev/stdout" */
    else if (end <= follower->old_size)
        end = lseek(stream->outer, 0, SEEK_CUR);
    bool has_news = at < end;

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
    return has_news;
}

static bool is_wanted(const struct backlog *backlog)
{
    return !backlog->state->asked && shared_state_has_supervisor(backlog->shared);
}

/* Waits for some milliseconds, but not past a notice or the bell, and reads. */
static bool look(struct follower *follower, int milliseconds)
{
    struct pollfd events[] = {{follower->bell, POLLIN, 0}, {follower->notices, POLLIN, 0}, {0}};

    backlog_send(follower->backlog, &events[2]);
    poll(events, COUNT(events), milliseconds);
    drain(follower->bell);
    if (events[1].revents)
        drain(follower->notices);
    return read_news(follower);
}

/* Each write of a calm job gets a look, and so a time, of its own. But a notice adds to the cost of
 * the write, so this returns once the job has become busy. */
static void follow_by_notices(struct follower *follower, int watch)
{
    int64_t paid_until = 0, now = 0;

    read_news(follower);
    while (is_wanted(follower->backlog) && paid_until <= now) {
        bool had_news = look(follower, LOOK_WITH_NOTICE);

        now = clock_steady();
        paid_until = paid_until > now - SAVINGS ? paid_until : now - SAVINGS;
        paid_until += had_news ? MILLISECONDS(LOOK_WHILE_BUSY) : 0;
    }
    inotify_rm_watch(follower->notices, watch);
}

void follower_run(const struct stream *stream, struct backlog *backlog, int bell, bool prompt)
{
    struct follower follower = {.stream = stream,
                                .backlog = backlog,
                                .bell = bell,
                                .notices = prompt ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1};

    if (stream->place.st_size > backlog->state->offset)
        follower.old_size = stream->place.st_size;
    while (is_wanted(backlog)) {
        int watch = watch_file(follower.notices, stream->source);

        if (watch >= 0)
            follow_by_notices(&follower, watch);
        for (int calm = 0; calm < CALM_LOOKS && is_wanted(backlog);)
            calm = look(&follower, prompt ? LOOK_WHILE_BUSY : LOOK_AT_LEISURE) ? 0 : calm + 1;
    }
    read_news(&follower);
}
