#include "record/output/flush.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/message.h"

/* glibc's loader warns of a 64-bit library in a 32-bit program, so on x86 $PLATFORM selects one
 * that fits. musl's does not expand $PLATFORM, finds nothing, and is silent. */
#ifdef __x86_64__
#define LIBRARY "$PLATFORM/line_buffer.so"
#else
#define LIBRARY "line_buffer.so"
#endif

/* LD_PRELOAD cannot quote its separators, space and colon, or the $ of its variables. */
static bool suits_loader(const char *path)
{
    return *path == '/' && !strpbrk(path, " :$");
}

/* The job passes LD_PRELOAD on, and the loader warns wherever the path is unreadable. So the folder
 * must outlast the run and exist on other nodes, as a home mostly does. Root's must be readable by
 * all, as its job may call setuid. In /tmp, anybody could plant that file on another node. */
static char *cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

    if (cache && suits_loader(cache))
        return memory_format("%s", cache);
    if (geteuid() == 0)
        return memory_format("/var/cache");
    return memory_format("%s/.cache", home ? home : ".");
}

/* Returns the path of a link to a folder, which the loader can be given; or NULL. */
static char *link_to(const char *folder)
{
    AUTO_FREE char *cache = cache_folder(), *ours = memory_format("%s/telemetry", cache);
    char *link = memory_format("%s/flush-%08lx", ours,
                               crc32(0, (const Bytef *)folder, (uInt)strlen(folder)));
    char target[PATH_MAX];

    mkdir(cache, geteuid() == 0 ? 0755 : 0700);
    if (mkdir(ours, 0755) == 0)
        chmod(ours, 0755);
    if (suits_loader(link) &&
        (symlink(folder, link) == 0 || (realpath(link, target) && strcmp(target, folder) == 0)))
        return link;
    free(link);
    return NULL;
}

/* Returns the folder with the library and the Python module, as a new string; or says why not. */
static char *find_folder(void)
{
    char self[PATH_MAX], folder[PATH_MAX], *usable = NULL;
    AUTO_FREE char *path = memory_format("%s/../libexec/telemetry/flush",
                                         realpath("/proc/self/exe", self) ? dirname(self) : "");

    if (!realpath(path, folder))
        report("%s is missing, so programs may hold their output back", path);
    else if (!(usable = suits_loader(folder) ? memory_format("%s", folder) : link_to(folder)))
        report("LD_PRELOAD cannot name %s, so programs may hold their output back; set "
               "XDG_CACHE_HOME to a folder with no space or colon in its path",
               folder);
    return usable;
}

/* Either part may be NULL or empty. */
static void set_list(const char *variable, const char *first, const char *second)
{
    bool has_first = first && *first, has_second = second && *second;
    AUTO_FREE char *list =
        memory_format("%s%s%s", has_first ? first : "", has_first && has_second ? ":" : "",
                      has_second ? second : "");

    setenv(variable, list, true);
}

void flush_ask_for_lines(void)
{
    AUTO_FREE char *folder = find_folder();
    char target[PATH_MAX] = "";

    if (folder && readlink("/proc/self/fd/1", target, sizeof target - 1) > 0) {
        AUTO_FREE char *library = memory_format("%s/" LIBRARY, folder);
        AUTO_FREE char *modules = memory_format("%s/python", folder);

        setenv("TRUN_STDOUT", target, true);
        set_list("LD_PRELOAD", getenv("LD_PRELOAD"), library);
        set_list("PYTHONPATH", modules, getenv("PYTHONPATH"));
    }
}
