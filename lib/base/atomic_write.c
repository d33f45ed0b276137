#include "base/atomic_write.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/message.h"

static int write_to(int descriptor, struct text bytes)
{
    if (descriptor < 0)
        return errno;
    int error = output_write(descriptor, bytes);

    return close(descriptor) != 0 && !error ? errno : error;
}

static const char *temporary_for(const char *path, char name[PATH_MAX])
{
    return snprintf(name, PATH_MAX, "%s.%ld.part", path, syscall(SYS_gettid)) < PATH_MAX ? name
                                                                                         : "";
}

int atomic_begin(const char *path)
{
    return open(temporary_for(path, (char[PATH_MAX]){0}), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                0666);
}

int atomic_end(const char *path, bool keep)
{
    const char *temporary = temporary_for(path, (char[PATH_MAX]){0});
    int error = keep && rename(temporary, path) != 0 ? errno : 0;

    if (error || !keep)
        unlink(temporary);
    return error;
}

/* Signals are blocked meanwhile, so that none leaves the temporary file behind. */
static int replace(const char *path, struct text bytes)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int error = write_to(atomic_begin(path), bytes), late_error = atomic_end(path, !error);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? error : late_error;
}

static bool save(const char *path, file_writer *writer, const void *subject, bool always_replace)
{
    struct output output;
    struct stat status;
    int error;

    output_open(&output, OUTPUT_KEPT);
    writer(&output, subject);
    struct text bytes = output_held(&output);

    if (strcmp(path, "-") == 0)
        error = write_to(dup(STDOUT_FILENO), bytes);
    else if (!always_replace && lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        error = write_to(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), bytes);
    else
        error = replace(path, bytes);
    if (error)
        report("%s: %s", strcmp(path, "-") == 0 ? "write error" : path, strerror(error));
    output_close(&output);
    return !error;
}

bool atomic_write(const char *path, file_writer *writer, const void *subject)
{
    return save(path, writer, subject, false);
}

bool atomic_replace(const char *path, file_writer *writer, const void *subject)
{
    return save(path, writer, subject, true);
}
