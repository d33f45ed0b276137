#include "collect/run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "series/columns.h"

char *run_folder_file(const struct run_folder *folder, const char *kind)
{
    return memory_format("%s/%s_%s.dat", folder->path, kind, basename(folder->path));
}

static void warn(struct run_folder *folder, const char *kind)
{
    if (!folder->warned)
        report("cannot write %s in %s: %s", kind, folder->path, strerror(errno));
    folder->warned = true;
}

bool run_folder_claim(const struct run_folder *folder, const char *kind)
{
    char *path = run_folder_file(folder, kind);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool taken = descriptor < 0 && errno == EEXIST;

    if (descriptor >= 0)
        close(descriptor);
    free(path);
    return !taken;
}

bool run_folder_has(const struct run_folder *folder, const char *kind)
{
    char *path = run_folder_file(folder, kind), *packed = memory_format("%s.gz", path);
    bool has = access(path, F_OK) == 0 || access(packed, F_OK) == 0;

    free(packed);
    free(path);
    return has;
}

int run_folder_open(struct run_folder *folder, const char *kind)
{
    char *path = run_folder_file(folder, kind);
    int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

    if (descriptor < 0)
        warn(folder, kind);
    free(path);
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
    char *escaped = column_escape(text_of(value));

    run_folder_add(folder, "RUNINFO", "%s\t%s\n", field, escaped);
    free(escaped);
}

void run_folder_note_cut(struct run_folder *folder, const char *kind)
{
    run_folder_add(folder, "RUNINFO", "%s_cut_at\t%lld\n", kind, (long long)(clock_real() / NANOS));
}
