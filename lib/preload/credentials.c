/* libc repeats setuid() and its relatives in every thread, and aborts if the results differ. But
 * capabilities are per thread, so these wrappers stop the monitor thread during the call if its
 * capabilities differ from the caller's. Otherwise it keeps running, as under the new ids a new
 * thread might not be allowed to open the output files. */
#include <grp.h>
#include <unistd.h>

#include "preload/exported.h"
#include "preload/monitor.h"

/* dlsym runs in a constructor, as it is unsafe after vfork. The wrapper still checks, because
 * another library's constructor may call it earlier. */
/* NOLINTBEGIN(bugprone-macro-parentheses): they are lists of parameters. */
#define INTERPOSE(name, parameters, arguments)                                                     \
    static int(*next_##name) parameters;                                                           \
                                                                                                   \
    [[gnu::constructor(101)]] static void find_##name(void)                                        \
    {                                                                                              \
        FIND_NEXT(next_##name, #name);                                                             \
    }                                                                                              \
                                                                                                   \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        if (!next_##name)                                                                          \
            find_##name();                                                                         \
        bool paused = monitor_has_other_capabilities() && monitor_pause();                         \
        int result = next_##name arguments;                                                        \
                                                                                                   \
        if (paused)                                                                                \
            monitor_resume();                                                                      \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

INTERPOSE(setuid, (uid_t uid), (uid))
INTERPOSE(setgid, (gid_t gid), (gid))
INTERPOSE(seteuid, (uid_t uid), (uid))
INTERPOSE(setegid, (gid_t gid), (gid))
INTERPOSE(setreuid, (uid_t ruid, uid_t euid), (ruid, euid))
INTERPOSE(setregid, (gid_t rgid, gid_t egid), (rgid, egid))
INTERPOSE(setresuid, (uid_t ruid, uid_t euid, uid_t suid), (ruid, euid, suid))
INTERPOSE(setresgid, (gid_t rgid, gid_t egid, gid_t sgid), (rgid, egid, sgid))
INTERPOSE(setgroups, (size_t n, const gid_t *groups), (n, groups))
INTERPOSE(initgroups, (const char *user, gid_t group), (user, group))
