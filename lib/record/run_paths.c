#include "record/run_paths.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/folder.h"
#include "base/memory.h"

/* Makes a folder, or takes the one that another rank has made. The name of a job can be guessed, so
 * a link, or another user's folder, counts as taken. */
static bool make_or_join(const char *path, mode_t mode)
{
    struct stat status;

    if (mkdir(path, mode) == 0)
        return true;
    if (errno != EEXIST || lstat(path, &status) != 0)
        return false;
    errno = EEXIST;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static bool make_folders(struct run_paths *paths, const char *job, const struct plan *plan)
{
    bool is_rank = plan->launch.name;
    mode_t mode = plan->shared ? 0777 : 0700;
    struct utsname machine;

    uname(&machine);
    AUTO_FREE char *node = memory_format(is_rank ? "%s/%s" : "%s", job, machine.nodename);
    AUTO_FREE char *own = memory_format(is_rank ? "%s/rank.%ld" : "%s", node, plan->launch.rank);

    return (!is_rank || (make_or_join(job, mode) && make_or_join(node, mode))) &&
           mkdir(own, mode) == 0 && run_folder_attach(&paths->job, job) &&
           run_folder_attach(&paths->node, node) && run_folder_attach(&paths->own, own);
}

/* A name that is taken gets a number. If a launch runs the recorder twice, every rank finds its own
 * folder taken, so all pick the same number. */
bool run_paths_make(struct run_paths *paths, const struct plan *plan)
{
    AUTO_FREE char *parent = memory_format("%s", plan->parent);
    char time[CLOCK_TEXT_ROOM];
    bool made = false, may_go_on = folder_make(parent);

    clock_name(time, clock_real());
    for (int number = 1; may_go_on; number++) {
        AUTO_FREE char *job = memory_format(number > 1 ? "%s/%s_%d" : "%s/%s", parent,
                                            plan->launch.name ? plan->launch.name : time, number);

        made = make_folders(paths, job, plan);
        may_go_on = !made && errno == EEXIST;
    }
    return made;
}

double run_paths_free_space(const struct run_paths *paths)
{
    struct statvfs system;

    if (fstatvfs(paths->own.descriptor, &system) != 0 || !system.f_blocks)
        return INFINITY;
    return (double)system.f_bavail * (double)system.f_frsize;
}

void run_paths_link_latest(const struct run_paths *paths)
{
    const char *path = paths->job.path, *name = basename(path);
    AUTO_FREE char *link = memory_format("%.*slatest", (int)(name - path), path);
    AUTO_FREE char *temporary = memory_format("%s/.latest", path);
    struct stat status;

    if (symlink(name, link) != 0 && lstat(link, &status) == 0 && S_ISLNK(status.st_mode) &&
        symlink(name, temporary) == 0 && rename(temporary, link) != 0)
        unlink(temporary);
}
