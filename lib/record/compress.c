#include "record/compress.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

/* True only after fdatasync. The job's allocation is held meanwhile, so the gzip level is low. */
static bool append_gzip_member(int from, int to, struct shared_state *shared)
{
    static char buffer[256 << 10];
    gzFile gzip = gzdopen(dup(to), "wb4");
    ssize_t count = -1;

    while (gzip && (count = read(from, buffer, sizeof buffer)) > 0 &&
           gzwrite(gzip, buffer, (unsigned)count) == count)
        shared->heartbeat++;
    return gzclose(gzip) == Z_OK && count == 0 && (fdatasync(to) == 0 || errno == EINVAL);
}

/* Readers prefer the plain log while there are both. */
static void compress_log(const char *path, struct shared_state *shared)
{
    AUTO_FREE char *target = memory_format("%s.gz", path);
    int from = open(path, O_RDONLY | O_CLOEXEC);
    int to =
        from < 0 ? -1 : open(target, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    off_t before = to < 0 ? -1 : lseek(to, 0, SEEK_END);

    if (before >= 0 && append_gzip_member(from, to, shared)) {
        unlink(path);
    } else {
        report("%s stays as it is: %s", path, strerror(errno));
        if (before == 0 ? unlink(target) : before > 0 && ftruncate(to, before))
            report("%s is damaged: %s", target, strerror(errno));
    }
    close(from);
    close(to);
}

void compress_logs(struct run_folder *run, const char *excluded, struct shared_state *shared)
{
    AUTO_FREE char **paths = folder_list(run_folder_locate(run));
    AUTO_FREE char *suffix = run_folder_file(run, "");

    for (char **path = paths; *path; path++) {
        struct text name = text_of(basename(*path));
        struct text kind = {name.at, text_ends(name, suffix) ? name.length - strlen(suffix) : 0};

        if (kind.length && !text_among(kind, "RUNINFO|CMD_ARGS|STARTTIME|ENDTIME|DURATION") &&
            !text_among(kind, excluded))
            compress_log(*path, shared);
    }
}
