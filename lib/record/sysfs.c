#include "record/sysfs.h"

#include <errno.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "process/proc.h"

char *sysfs_text(const char *folder, const char *name)
{
    char buffer[PROC_ROOM];
    struct text rest = proc_read((struct proc_file){name, .folder = folder}, buffer), line = {0};

    text_split(&rest, '\n', &line);
    return text_trim(line).length ? text_copy(text_trim(line)) : NULL;
}

double sysfs_number(const char *folder, const char *name)
{
    AUTO_FREE char *text = folder ? sysfs_text(folder, name) : NULL;
    char *end;
    double number = text ? strtod(text, &end) : NAN;

    return text && end > text ? number : NAN;
}

static int compare_paths(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

char **sysfs_find(const char *format, ...)
{
    char pattern[PROC_ROOM];
    size_t root = strlen(proc_root), size = 0;
    glob_t found = {0};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(stpcpy(pattern, proc_root), sizeof pattern - root, format, arguments);
    va_end(arguments);
    glob(pattern, GLOB_NOSORT, NULL, &found);
    SORT(found.gl_pathv, found.gl_pathc, compare_paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        size += strlen(found.gl_pathv[i]) + 1;
    char **paths = memory_new((found.gl_pathc + 1) * sizeof *paths + size, 1);
    char *to = (char *)(paths + found.gl_pathc + 1);

    for (size_t i = 0; i < found.gl_pathc; i++)
        to = stpcpy(paths[i] = to, found.gl_pathv[i] + root) + 1;
    globfree(&found);
    return paths;
}

bool sysfs_allows(const char *device)
{
    AUTO_FREE char *path = memory_format("%s%s", proc_root, device);

    return access(path, R_OK | W_OK) == 0 || errno == ENOENT;
}
