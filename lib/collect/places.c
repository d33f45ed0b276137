#include "collect/places.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

/* If a parent cannot be made, errno tells why, and not that it is missing. */
static bool make_with_parents(char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = ENOENT;

    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(path, 0777) != 0 && errno != EEXIST && errno != ENOENT)
            cause = errno;
    }
    bool made = mkdir(path, 0777) == 0;

    if (!made && errno == ENOENT)
        errno = cause;
    return made;
}

static void name_places(struct places *places, char *job, const struct launch *launch)
{
    struct utsname machine;

    uname(&machine);
    places->job.path = job;
    places->node.path = memory_format(launch->name ? "%s/%s" : "%s", job, machine.nodename);
    places->own.path =
        memory_format(launch->name ? "%s/rank.%ld" : "%s", places->node.path, launch->rank);
}

/* A rank finds its folder taken when a launch runs the recorder twice. So do all the others. */
bool places_make(struct places *places, const char *parent, const struct launch *launch)
{
    char time[CLOCK_TEXT_ROOM];

    clock_name(time, clock_real());
    for (int number = 1;; number++) {
        name_places(places,
                    memory_format(number > 1 ? "%s/%s_%d" : "%s/%s", parent,
                                  launch->name ? launch->name : time, number),
                    launch);
        if (make_with_parents(places->own.path))
            return true;
        if (errno != EEXIST)
            return false;
        free(places->job.path);
        free(places->node.path);
        free(places->own.path);
    }
}

void places_link_latest(const struct places *places)
{
    const char *path = places->job.path, *name = basename(path);
    char *link = memory_format("%.*slatest", (int)(name - path), path);
    char *draft = memory_format("%s/.latest", path);
    struct stat status;

    if (symlink(name, link) != 0 && lstat(link, &status) == 0 && S_ISLNK(status.st_mode) &&
        symlink(name, draft) == 0 && rename(draft, link) != 0)
        unlink(draft);
    free(draft);
    free(link);
}
