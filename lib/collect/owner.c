#include "collect/owner.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REMEMBERED = 1024, DEEPEST_TREE = 1000 };

/* Returns the parent's pid, or -1. In "pid (name) state parent ...", the name may hold ")". */
static pid_t parent_of(pid_t pid, uid_t *user)
{
    char path[32], text[256] = "";
    struct stat status;

    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return -1;
    const char *end = read(descriptor, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;

    *user = fstat(descriptor, &status) == 0 ? status.st_uid : (uid_t)-1;
    close(descriptor);
    return end && strlen(end) > strlen(") S ") ? (pid_t)strtol(end + strlen(") S "), NULL, 10) : -1;
}

static enum owner look_up(pid_t pid, pid_t recorder)
{
    uid_t user, ignored;
    pid_t ancestor = parent_of(pid, &user);

    if (ancestor < 0)
        return OWNER_UNKNOWN;
    for (int depth = 0; ancestor > 0 && depth < DEEPEST_TREE; depth++) {
        if (ancestor == recorder)
            return OWNER_JOB;
        ancestor = parent_of(ancestor, &ignored);
    }
    return user == geteuid() ? OWNER_USER : OWNER_OTHER;
}

enum owner owner_of(pid_t pid, pid_t recorder)
{
    static struct {
        pid_t pid;
        enum owner owner;
    } last[REMEMBERED];
    size_t slot = (size_t)pid % REMEMBERED;
    enum owner owner = look_up(pid, recorder);

    if (owner == OWNER_UNKNOWN && last[slot].pid == pid)
        return last[slot].owner;
    last[slot].pid = pid;
    return last[slot].owner = owner;
}
