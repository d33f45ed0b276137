#include "analysis/sources.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"

static int is_series(const struct dirent *entry)
{
    return *entry->d_name != '.' && text_ends(text_of(entry->d_name), ".tsv");
}

static bool add_folder(struct sources *sources, const char *path)
{
    static const char *const places[] = {"/report/series", "/series", ""};
    int count = 0;

    for (size_t place = 0; place < COUNT(places) && count <= 0; place++) {
        char *folder = memory_format("%s%s", path, places[place]);
        struct dirent **entries = NULL;

        count = scandir(folder, &entries, is_series, versionsort);
        for (int i = 0; i < count; i++) {
            *APPEND(sources->files, sources->count) =
                (struct source_file){memory_format("%s/%s", folder, entries[i]->d_name), false, -1};
            free(entries[i]);
        }
        free(entries);
        free(folder);
    }
    if (count <= 0)
        report("%s: holds no series; telemetry_report.sh makes them of a run's logs", path);
    return count > 0;
}

static bool copy_pipe(struct source_file *file)
{
    int pipe = strcmp(file->path, "-") == 0 ? STDIN_FILENO : open(file->path, O_RDONLY | O_CLOEXEC);
    char buffer[1 << 16];
    ssize_t count = -1;

    file->copy = memfd_create("series", MFD_CLOEXEC);
    while (pipe >= 0 && (count = read(pipe, buffer, sizeof buffer)) > 0 &&
           !output_write(file->copy, (struct text){buffer, (size_t)count}))
        continue;
    if (count)
        report("%s: %s", file->path, strerror(errno));
    close(pipe);
    return !count;
}

bool sources_find(struct sources *sources, char *const *paths)
{
    bool sound = true;

    *sources = (struct sources){0};
    for (; *paths && sound; paths++) {
        struct stat status;
        bool exists = strcmp(*paths, "-") != 0 && stat(*paths, &status) == 0;

        if (exists && S_ISDIR(status.st_mode)) {
            sound = add_folder(sources, *paths);
            continue;
        }
        struct source_file *file = APPEND(sources->files, sources->count);

        *file = (struct source_file){memory_format("%s", *paths), true, -1};
        sound = (exists && S_ISREG(status.st_mode)) || copy_pipe(file);
    }
    return sound;
}

bool sources_open(const struct source_file *file, struct input *input)
{
    if (file->copy < 0)
        return input_open(input, file->path);
    lseek(file->copy, 0, SEEK_SET);
    input_attach(input, dup(file->copy), strcmp(file->path, "-") == 0 ? "stdin" : file->path);
    return true;
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->files[i].copy >= 0)
            close(sources->files[i].copy);
        free(sources->files[i].path);
    }
    free(sources->files);
}
