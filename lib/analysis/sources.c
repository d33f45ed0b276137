#include "analysis/sources.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"

bool sources_folder_has(const char *folder, const char *suffix)
{
    DIR *stream = opendir(folder);
    const struct dirent *entry = NULL;

    while (stream && (entry = readdir(stream)) && !text_ends(text_of(entry->d_name), suffix))
        continue;
    bool found = entry;

    if (stream)
        closedir(stream);
    return found;
}

static int is_series(const struct dirent *entry)
{
    return *entry->d_name != '.' && text_ends(text_of(entry->d_name), ".tsv");
}

static bool add_folder(struct sources *sources, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_series, versionsort);

    for (int i = 0; i < count; i++) {
        *APPEND(sources->files, sources->count) =
            (struct source_file){memory_format("%s/%s", folder, entries[i]->d_name), false, -1};
        free(entries[i]);
    }
    free(entries);
    if (count <= 0)
        report("%s: holds neither the logs of a run nor series", folder);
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
    bool ok = true;

    *sources = (struct sources){0};
    for (; *paths && ok; paths++) {
        struct stat status;
        bool exists = strcmp(*paths, "-") != 0 && stat(*paths, &status) == 0;

        if (exists && S_ISDIR(status.st_mode)) {
            ok = add_folder(sources, *paths);
            continue;
        }
        struct source_file *file = APPEND(sources->files, sources->count);

        *file = (struct source_file){memory_format("%s", *paths), true, -1};
        ok = (exists && S_ISREG(status.st_mode)) || copy_pipe(file);
    }
    return ok;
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
