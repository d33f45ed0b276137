#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"

static int write_to(int descriptor, draft_writer *writer, const void *subject)
{
    struct output output;

    if (descriptor < 0)
        return errno;
    output_open(&output, descriptor);
    writer(&output, subject);
    return output_close(&output);
}

static int replace(const char *path, draft_writer *writer, const void *subject)
{
    char *draft = memory_format("%s.%d.part", path, getpid());
    sigset_t all, before;

    /* A signal waits, so that it leaves no draft behind. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int error =
        write_to(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), writer, subject);

    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    free(draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

bool draft_save(const char *path, draft_writer *writer, const void *subject)
{
    struct stat status;
    int error;

    if (strcmp(path, "-") == 0)
        error = write_to(STDOUT_FILENO, writer, subject);
    else if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        error =
            write_to(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), writer, subject);
    else
        error = replace(path, writer, subject);
    if (error)
        report("%s: %s", strcmp(path, "-") == 0 ? "write error" : path, strerror(error));
    return !error;
}
