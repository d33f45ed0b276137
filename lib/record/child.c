#include "record/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/syscalls.h"
#include "process/proc.h"

static int *inherited;
static size_t inherited_count;

void child_note_inherited(void)
{
    DIR *folder = opendir("/proc/self/fd");

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);

        if (descriptor > STDERR_FILENO && descriptor != dirfd(folder))
            *APPEND(inherited, inherited_count) = descriptor;
    }
    closedir(folder);
}

void child_close_inherited(void)
{
    while (inherited_count)
        close(inherited[--inherited_count]);
}

size_t child_inherited(const int **descriptors)
{
    *descriptors = inherited;
    return inherited_count;
}

void child_close_job_descriptors(void)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);

    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    close(null);
    child_close_inherited();
}

void child_detach(const char *name, int messages)
{
    setsid();
    prctl(PR_SET_NAME, name);
    dup2(messages, STDERR_FILENO);
    /* Close first: with every descriptor in use, /dev/null could not be opened. */
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    child_close_inherited();
    open("/dev/null", O_RDONLY);
    open("/dev/null", O_WRONLY);
}

int child_open_wakeup(void)
{
    sigset_t signals;

    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    signals = signal_set_of(SIGCHLD);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* With O_ASYNC, F_SETSIG and F_SETOWN, the kernel sends SIGKILL to our process group when the
 * parent's end of the pipe closes. That reaches grandchildren, which PR_SET_PDEATHSIG does not. */
static void die_with_parent(int lifeline, pid_t parent)
{
    int kept = fcntl(lifeline, F_DUPFD, 10); /* a shell may reuse the descriptors below */

    fcntl(kept, F_SETOWN, -getpid());
    fcntl(kept, F_SETSIG, SIGKILL);
    fcntl(kept, F_SETFL, O_ASYNC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

/* A batch system may send any signal to every process of a job. Ignoring is not enough, as
 * nvidia-smi and perf set handlers of their own; nor is blocking, as a shell may undo that. With
 * SIGXFSZ ignored, write() fails with EFBIG. */
static void ignore_job_signals(void)
{
    static const int ignored[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ};
    static const int needed[] = {SIGALRM, SIGCHLD, SIGIO, SIGPIPE};
    sigset_t blocked;

    for (size_t i = 0; i < COUNT(ignored); i++)
        signal(ignored[i], SIG_IGN);
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT(needed); i++)
        sigdelset(&blocked, needed[i]);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

pid_t child_start(const char *command, int input, int output, int errors, int *lifeline)
{
    pid_t parent = getpid();
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t pid = fork();

    if (pid == 0) {
        setsid();
        child_close_inherited();
        die_with_parent(ends[0], parent);
        ignore_job_signals();
        dup2(input >= 0 ? input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", memory_format("exec %s", command), NULL);
        _exit(127);
    }
    close(ends[0]);
    if (lifeline)
        *lifeline = ends[1];
    return pid;
}

static pid_t fork_zombie(void)
{
    /* NOLINTNEXTLINE(*vfork,bugprone-unsafe-functions): the child does nothing. */
    pid_t pid = vfork();

    if (pid == 0)
        _exit(EXIT_SUCCESS);
    return pid;
}

/* A zombie counts against the limits on processes until it is waited for. */
bool child_can_fork(int count)
{
    pid_t *pids = memory_new((size_t)count, sizeof *pids);
    int started = 0;

    while (started < count && (pids[started] = fork_zombie()) > 0)
        started++;
    int error = errno;

    for (int i = 0; i < started; i++)
        waitpid(pids[i], NULL, 0);
    free(pids);
    errno = error;
    return started == count;
}

void child_setenv_number(const char *variable, long long number)
{
    AUTO_FREE char *value = memory_format("%lld", number);

    setenv(variable, value, true);
}

static bool take_caught(struct text line, void *mask)
{
    if (!text_skip(&line, "SigCgt:"))
        return true;
    *(unsigned long long *)mask = strtoull(line.at, NULL, 16);
    return false;
}

bool child_catches(pid_t pid, int signal)
{
    unsigned long long mask = 0;

    proc_each((struct proc_file){"status", .pid = pid}, '\n', take_caught, &mask);
    return mask >> (signal - 1) & 1;
}

bool child_open_terminal(int ends[2])
{
    if ((ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
        return false;
    const char *name = unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;

    if (!name || (ends[1] = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0) {
        close(ends[0]);
        return false;
    }
    return true;
}

char *child_describe_end(int status)
{
    if (WIFSIGNALED(status))
        return memory_format("signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return memory_format("exit status %d", WEXITSTATUS(status));
}
