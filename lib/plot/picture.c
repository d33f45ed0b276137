#include "plot/picture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"

picture_writer *picture_writer_for(const char *type)
{
    static const struct {
        const char *types;
        picture_writer *writer;
    } writers[] = {{"png", png_write}, {"svg", svg_write}, {"ps|eps", postscript_write}};

    for (size_t i = 0; i < COUNT(writers); i++)
        if (text_among(text_of(type), writers[i].types))
            return writers[i].writer;
    return NULL;
}

static int write_to(int descriptor, const struct scene *scene, picture_writer *writer)
{
    struct output output;

    if (descriptor < 0)
        return errno;
    output_open(&output, descriptor);
    writer(&output, scene);
    return output_close(&output);
}

static int replace(const char *path, const struct scene *scene, picture_writer *writer)
{
    char *draft = memory_format("%s.%d.part", path, getpid());
    sigset_t all, before;

    /* A signal waits, so that it leaves no draft behind. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int error = write_to(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), scene, writer);

    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    free(draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

bool picture_save(const struct scene *scene, picture_writer *writer, const char *path)
{
    struct stat status;
    int error;

    if (strcmp(path, "-") == 0)
        error = write_to(STDOUT_FILENO, scene, writer);
    else if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        error = write_to(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), scene, writer);
    else
        error = replace(path, scene, writer);
    if (error)
        report("%s: %s", strcmp(path, "-") == 0 ? "write error" : path, strerror(error));
    return !error;
}
