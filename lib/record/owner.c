#include "record/owner.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "process/process.h"
#include "record/node.h"

constexpr int REMEMBERED = 1024;
constexpr int DEEPEST_TREE = 1000;

static enum owner look_up(pid_t pid, pid_t recorder, const char *node)
{
    AUTO_FREE char *folder = memory_format("/proc/%d", pid);
    struct stat status;
    pid_t ancestor = pid;

    if (process_parent(pid) < 0 || stat(folder, &status) != 0)
        return OWNER_UNKNOWN;
    for (int depth = 0; ancestor > 0 && depth < DEEPEST_TREE; depth++) {
        if (node ? node_has_member(node, ancestor) : ancestor == recorder)
            return OWNER_JOB;
        ancestor = process_parent(ancestor);
    }
    return status.st_uid == geteuid() ? OWNER_USER : OWNER_OTHER;
}

enum owner owner_of(pid_t pid, pid_t recorder, const char *node)
{
    static struct {
        pid_t pid;
        enum owner owner;
    } last[REMEMBERED];
    size_t slot = (size_t)pid % REMEMBERED;
    enum owner owner = look_up(pid, recorder, node);

    if (owner == OWNER_UNKNOWN && last[slot].pid == pid)
        return last[slot].owner;
    last[slot].pid = pid;
    return last[slot].owner = owner;
}
