#include "collect/preload.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/draft.h"
#include "base/memory.h"
#include "base/report.h"

enum { LARGEST_LIBRARY = 1 << 20 };

/* The loader has no way to quote what separates its list, or what starts one of its variables. */
static bool suits_loader(const char *path)
{
    return *path == '/' && !strpbrk(path, " :$");
}

/* The job passes the path on, and the loader complains wherever it cannot be read. So it must
 * outlast the run, be there on other nodes, as a home mostly is, and for root, who alone can turn
 * into another user, be open to all. In /tmp, anybody could put a file of that name on another
 * node.
 */
static char *cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

    if (cache && suits_loader(cache))
        return memory_format("%s", cache);
    if (geteuid() == 0)
        return memory_format("/var/cache");
    return memory_format("%s/.cache", home ? home : ".");
}

/* A file system that is mounted noexec denies X_OK, as it does the loader. */
static bool make_copy(const char *cache, const char *copy, struct text bytes)
{
    if (access(copy, R_OK | X_OK) == 0)
        return true;
    char *folder = memory_format("%s/telemetry", cache);

    mkdir(cache, geteuid() == 0 ? 0755 : 0700);
    if (mkdir(folder, 0755) == 0)
        chmod(folder, 0755);
    bool made =
        access(folder, W_OK) == 0 && draft_save_bytes(copy, bytes) && chmod(copy, 0755) == 0;

    free(folder);
    return made && access(copy, R_OK | X_OK) == 0;
}

/* Returns the path of a copy, or NULL. It is named by its content, as one home can serve several
 * versions and kinds of machine. */
static char *cached_copy(const char *library)
{
    FILE *file = fopen(library, "re");

    if (!file)
        return NULL;
    char *bytes = memory_new(LARGEST_LIBRARY, 1), *cache = cache_folder();
    size_t size = fread(bytes, 1, LARGEST_LIBRARY, file);
    char *copy = memory_format("%s/telemetry/line_buffer-%08lx.so", cache,
                               crc32(0, (Bytef *)bytes, (uInt)size));

    if (!feof(file) || !suits_loader(copy) || !make_copy(cache, copy, (struct text){bytes, size})) {
        free(copy);
        copy = NULL;
    }
    fclose(file);
    free(cache);
    free(bytes);
    return copy;
}

static void add_to_environment(const char *library, const struct stat *pipe)
{
    char *inode = memory_format("%llu", (unsigned long long)pipe->st_ino), *preloads = NULL;

    if (getenv("LD_PRELOAD"))
        memory_append(&preloads, "", "%s", getenv("LD_PRELOAD"));
    memory_append(&preloads, ":", "%s", library);
    setenv("LD_PRELOAD", preloads, true);
    setenv("TRUN_STDOUT", inode, true);
    free(preloads);
    free(inode);
}

void preload_line_buffer(void)
{
    char self[PATH_MAX], library[PATH_MAX], *copy = NULL;
    char *path = memory_format("%s/../libexec/telemetry/line_buffer.so",
                               realpath("/proc/self/exe", self) ? dirname(self) : "");
    struct stat pipe;

    if (!realpath(path, library) || fstat(STDOUT_FILENO, &pipe) != 0)
        report("cannot preload %s, so C programs will hold their output back", path);
    else if (suits_loader(library) || (copy = cached_copy(library)))
        add_to_environment(copy ? copy : library, &pipe);
    else
        report("LD_PRELOAD cannot name %s, so C programs will hold their output back; set "
               "XDG_CACHE_HOME to a folder with no space or colon in its path",
               library);
    free(copy);
    free(path);
}
