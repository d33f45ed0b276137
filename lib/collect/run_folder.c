#include "collect/run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "series/columns.h"

/* Whatever goes wrong here goes wrong again, and is noticed, when the folder itself is made. */
static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

bool run_folder_create(struct run_folder *folder, const char *parent)
{
    char name[CLOCK_TEXT_ROOM];

    clock_name(name, clock_real());
    *folder = (struct run_folder){.path = memory_format("%s/%s", parent, name)};
    make_parents(folder->path);
    for (int number = 2; mkdir(folder->path, 0777) != 0; number++) {
        if (errno != EEXIST)
            return false;
        free(folder->path);
        folder->path = memory_format("%s/%s_%d", parent, name, number);
    }
    return true;
}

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
