#include "base/workers.h"

#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static int running;
static bool failed, in_worker;

static void wait_until(int most_running)
{
    for (int status; running > most_running; running--)
        failed |= wait(&status) < 0 || status != 0;
}

size_t workers_count(void)
{
    cpu_set_t cpus;

    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}

void workers_start(bool (*task)(void *subject), void *subject)
{

    /* With SIGCHLD ignored, as a caller may leave it, wait() would find no status. */
    signal(SIGCHLD, SIG_DFL);
    wait_until((int)workers_count() - 1);
    pid_t pid = in_worker ? -1 : fork();

    if (pid == 0) {
        in_worker = true;
        running = failed = 0;
        _exit(!task(subject) || failed);
    }
    if (pid < 0)
        failed |= !task(subject);
    else
        running++;
}

bool workers_wait(void)
{
    wait_until(0);
    bool ok = !failed;

    failed = false;
    return ok;
}
