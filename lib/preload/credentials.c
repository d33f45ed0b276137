/* The C library has every thread make these calls, and aborts if they do not all fare alike. But
 * capabilities belong to a thread. Where the caller has others than the monitor, the shared library
 * takes that away meanwhile. Otherwise it stays, as a new one might not be let into its files. */
#include <grp.h>
#include <unistd.h>

#include "preload/exported.h"
#include "preload/monitor.h"

/* The original is found beforehand, as some of these may be called after vfork. Another library's
 * constructor can come before that. */
/* NOLINTBEGIN(bugprone-macro-parentheses): they are lists of parameters. */
#define INTERPOSE(name, parameters, arguments)                                                     \
    static int(*next_##name) parameters;                                                           \
                                                                                                   \
    __attribute__((constructor(101))) static void find_##name(void)                                \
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
