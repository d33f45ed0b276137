#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

char **folder_list(const char *folder)
{
    AUTO_FREE struct dirent **entries = NULL;
    int found = scandir(folder, &entries, is_visible, versionsort);
    size_t count = found > 0 ? (size_t)found : 0, longest = strlen(folder) + NAME_MAX + sizeof "/";
    char **paths = memory_new(count + 1, sizeof *paths + longest),
         *to = (char *)(paths + count + 1);
    const char *slash = text_ends(text_of(folder), "/") ? "" : "/";

    for (size_t i = 0; i < count; i++) {
        to += sprintf(paths[i] = to, "%s%s%s", folder, slash, entries[i]->d_name) + 1;
        free(entries[i]);
    }
    return paths;
}

/* If a parent cannot be made, errno tells why, and not that it is missing. */
bool folder_make(char *path)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    int cause = ENOENT;

    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(path, 0777) != 0 && errno != EEXIST && errno != ENOENT)
            cause = errno;
    }
    bool made = mkdir(path, 0777) == 0 || errno == EEXIST;

    if (!made && errno == ENOENT)
        errno = cause;
    return made;
}

void remove_if_irregular(const char *path)
{
    struct stat status;

    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        unlink(path);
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

bool is_link(const char *path)
{
    return readlink(path, &(char){0}, 1) >= 0;
}
