#include "record/run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "process/proc.h"
#include "series/columns.h"

bool run_folder_attach(struct run_folder *folder, const char *path)
{
    struct stat status = {0};

    *folder = (struct run_folder){.path = memory_format("%s", path),
                                  .name = memory_format("%s", basename(path)),
                                  .descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    bool opened = folder->descriptor >= 0 && fstat(folder->descriptor, &status) == 0;

    folder->mode = status.st_mode & 0666;
    return opened;
}

const char *run_folder_locate(struct run_folder *folder)
{
    char link[PROC_LINK_ROOM];
    AUTO_FREE char *now = realpath(proc_descriptor(link, 0, folder->descriptor), NULL);
    AUTO_FREE char *before = realpath(folder->path, NULL);

    if (now && (!before || strcmp(now, before) != 0)) {
        free(folder->path);
        folder->path = memory_format("%s", now);
    }
    return folder->path;
}

char *run_folder_file(const struct run_folder *folder, const char *kind)
{
    return memory_format("%s_%s.dat", kind, folder->name);
}

static int open_file(const struct run_folder *folder, const char *kind, int flags)
{
    AUTO_FREE char *name = run_folder_file(folder, kind);

    return openat(folder->descriptor, name, flags | O_CREAT | O_NOFOLLOW | O_CLOEXEC, folder->mode);
}

static void warn(struct run_folder *folder, const char *kind)
{
    if (!folder->warned)
        report("cannot write %s in %s: %s", kind, folder->path, strerror(errno));
    folder->warned = true;
}

bool run_folder_claim(const struct run_folder *folder, const char *kind)
{
    int descriptor = open_file(folder, kind, O_WRONLY | O_EXCL);

    if (descriptor < 0)
        return errno != EEXIST;
    close(descriptor);
    return true;
}

bool run_folder_has(const struct run_folder *folder, const char *kind)
{
    AUTO_FREE char *name = run_folder_file(folder, kind),
                   *compressed = memory_format("%s.gz", name);

    return faccessat(folder->descriptor, name, F_OK, 0) == 0 ||
           faccessat(folder->descriptor, compressed, F_OK, 0) == 0;
}

int run_folder_open(struct run_folder *folder, const char *kind)
{
    int descriptor = open_file(folder, kind, O_RDWR | O_APPEND);

    if (descriptor < 0)
        warn(folder, kind);
    return descriptor;
}

void run_folder_add(struct run_folder *folder, const char *kind, const char *format, ...)
{
    int descriptor = run_folder_open(folder, kind);
    va_list arguments;

    if (descriptor < 0)
        return;
    va_start(arguments, format);
    if (vdprintf(descriptor, format, arguments) < 0)
        warn(folder, kind);
    va_end(arguments);
    if (close(descriptor) != 0)
        warn(folder, kind);
}

void run_folder_note(struct run_folder *folder, const char *field, const char *value)
{
    if (!value || !*value)
        return;
    AUTO_FREE char *escaped = column_escape(text_of(value));

    run_folder_add(folder, "RUNINFO", "%s\t%s\n", field, escaped);
}

void run_folder_note_cut(struct run_folder *folder, const char *kind)
{
    run_folder_add(folder, "RUNINFO", "%s_cut_at\t%lld\n", kind, (long long)(clock_real() / NANOS));
}
