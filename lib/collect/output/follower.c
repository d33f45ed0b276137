#include "collect/output/follower.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/inotify.h>

#include "base/memory.h"
#include "collect/child.h"

/* Milliseconds. inotify does not see what other hosts write, and a user has only 128 instances of
 * it, so there is also a look now and then. */
enum { LOOK_WITH_NOTICE = 250, LOOK_WITHOUT = 100, LOOK_IF_REFUSED = 20 };

/* Each write of a calm job gets a look, and so a time, of its own. A busy one gets one in
 * LOOK_COST, once it has used up LOOK_SAVINGS. */
#define LOOK_COST MILLISECONDS(10)
#define LOOK_SAVINGS MILLISECONDS(500)

struct follower {
    const struct stream *stream;
    struct backlog *backlog;
    off_t old_size; /* of a file whose old contents the job writes over, or 0 */
};

off_t follower_start_of(int descriptor)
{
    struct stat status;

    if (fcntl(descriptor, F_GETFL) & O_APPEND && fstat(descriptor, &status) == 0)
        return status.st_size;
    return lseek(descriptor, 0, SEEK_CUR);
}

static int open_notices(int descriptor)
{
    int notices = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    char path[40];

    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (notices >= 0 && inotify_add_watch(notices, path, IN_MODIFY) < 0) {
        close(notices);
        return -1;
    }
    return notices;
}

/* The size is not asked of fstat, which makes NFS write out all that the job has pending. */
static void read_news(struct follower *follower)
{
    const struct stream *stream = follower->stream;
    struct backlog *backlog = follower->backlog;
    off_t at = backlog->state->offset, end = lseek(stream->source, 0, SEEK_END);
    int64_t time = clock_real();

    if (end < at)
        at = follower->old_size = 0; /* it was truncated, as by "echo >/dev/stdout" */
    else if (end <= follower->old_size)
        end = lseek(stream->outer, 0, SEEK_CUR);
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
        backlog->board->beats += backlog->state->asked && !backlog->admitted.first;
    }
    backlog->state->offset = at;
}

void follower_run(const struct stream *stream, struct backlog *backlog, int bell, bool prompt)
{
    struct follower follower = {stream, backlog, 0};
    int notices = prompt ? open_notices(stream->source) : -1;
    int period = notices >= 0 ? LOOK_WITH_NOTICE : prompt ? LOOK_IF_REFUSED : LOOK_WITHOUT;
    struct pollfd events[] = {{bell, POLLIN, 0}, {-1, 0, 0}, {notices, POLLIN, 0}};
    char ignored[sizeof(struct inotify_event) * 16];
    int64_t paid_until = 0;

    if (stream->place.st_size > backlog->state->offset)
        follower.old_size = stream->place.st_size;
    while (!backlog->state->asked && getppid() == backlog->board->supervisor) {
        backlog_send(backlog, &events[1]);
        int64_t now = clock_steady();
        bool is_busy = paid_until > now;

        /* While its notice is not read, a write costs the job no wake-up. */
        poll(events, COUNT(events) - is_busy, is_busy ? LOOK_COST / MILLISECONDS(1) : period);
        child_silence_bell(bell);
        if (read(notices, ignored, sizeof ignored) > 0 && !is_busy)
            paid_until =
                LOOK_COST + (paid_until > now - LOOK_SAVINGS ? paid_until : now - LOOK_SAVINGS);
        read_news(&follower);
    }
    read_news(&follower);
}
