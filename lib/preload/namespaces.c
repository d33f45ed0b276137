/* unshare() and setns() refuse some namespaces to a process with several threads. For programs that
 * start containers, these wrappers stop the monitor thread during the call. */
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/exported.h"
#include "preload/monitor.h"

static int call(long number, int first, int second, bool needs_one_thread)
{
    bool paused = needs_one_thread && monitor_pause();
    int result = (int)syscall(number, first, second);

    if (paused)
        monitor_resume();
    return result;
}

EXPORTED int unshare(int flags)
{
    return call(SYS_unshare, flags, 0,
                flags & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM));
}

EXPORTED int setns(int fd, int nstype)
{
    return call(SYS_setns, fd, nstype, nstype != CLONE_NEWNET);
}
