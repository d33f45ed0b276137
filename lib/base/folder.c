#include "base/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

char **folder_list(const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, versionsort);
    char **paths = memory_new(count > 0 ? (size_t)count + 1 : 1, sizeof *paths);
    const char *slash = text_ends(text_of(folder), "/") ? "" : "/";

    for (int i = 0; i < count; i++) {
        paths[i] = memory_format("%s%s%s", folder, slash, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return paths;
}

void folder_list_free(char **paths)
{
    for (char **path = paths; *path; path++)
        free(*path);
    free(paths);
}

bool folder_make(const char *path)
{
    char *parent = text_copy(text_of(path));

    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(parent, 0777);
    }
    free(parent);
    return mkdir(path, 0777) == 0 || is_folder(path);
}

bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_filled_file(const char *path)
{
    struct stat status;

    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}
