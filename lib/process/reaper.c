#include "process/reaper.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "process/threads.h"

enum { MOST_STRANGERS = 4096 };

struct reaper {
    pid_t pid, job;
    atomic_uint version; /* odd from before a child is waited for until it is in the accounts */
    _Atomic double values[VALUE_COUNT];
    atomic_size_t stranger_count;
    _Atomic pid_t strangers[MOST_STRANGERS]; /* 0 for one of which nothing is left */
};

void reaper_disown(struct reaper *reaper, pid_t child)
{
    size_t count = reaper->stranger_count;

    if (count < MOST_STRANGERS) {
        reaper->strangers[count] = child;
        reaper->stranger_count = count + 1;
    }
}

static void disown_if_child(pid_t pid, void *context)
{
    struct reaper *reaper = context;

    if (pid != reaper->job && process_parent(pid) == reaper->pid)
        reaper_disown(reaper, pid);
}

struct reaper *reaper_new(pid_t job)
{
    struct reaper *reaper =
        mmap(NULL, sizeof *reaper, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct threads threads = {0};

    if (reaper == MAP_FAILED)
        return NULL;
    reaper->pid = getpid();
    reaper->job = job;
    for (int i = 0; i < VALUE_COUNT; i++)
        reaper->values[i] = NAN;
    if (!threads_each_child(&threads, reaper->pid, disown_if_child, reaper))
        proc_each_entry("/proc", "", disown_if_child, reaper);
    threads_close(&threads);
    return reaper;
}

bool reaper_owns(const struct reaper *reaper, pid_t child)
{
    pid_t session = getsid(child);

    for (size_t i = 0; i < reaper->stranger_count; i++)
        if (reaper->strangers[i] == child || (session > 0 && reaper->strangers[i] == session))
            return false;
    return true;
}

pid_t reaper_pid(const struct reaper *reaper)
{
    return reaper->pid;
}

/* A number that nothing bears any more may be given to a process of the job. */
static void forget_departed_strangers(struct reaper *reaper)
{
    for (size_t i = 0; i < reaper->stranger_count; i++) {
        pid_t stranger = reaper->strangers[i];

        if (stranger && getsid(stranger) < 0 && kill(-stranger, 0) != 0 && errno == ESRCH)
            reaper->strangers[i] = 0;
    }
}

static void enter(struct reaper *reaper, enum value counter, double amount)
{
    reaper->values[counter] = number_sum(reaper->values[counter], amount);
}

static void enter_usage(struct reaper *reaper, const struct rusage *usage)
{
    enter(reaper, VALUE_CPU,
          (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
              (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6);
    enter(reaper, VALUE_MINOR_FAULTS, (double)usage->ru_minflt);
    enter(reaper, VALUE_MAJOR_FAULTS, (double)usage->ru_majflt);
    enter(reaper, VALUE_VOLUNTARY, (double)usage->ru_nvcsw);
    enter(reaper, VALUE_FORCED, (double)usage->ru_nivcsw);
    reaper->values[VALUE_PEAK] =
        larger(reaper->values[VALUE_PEAK], 1024 * (double)usage->ru_maxrss);
}

/* rusage lacks rchar and wchar, but waiting adds the child's to our own. */
static pid_t wait_and_enter(struct reaper *reaper, pid_t child, int *status, struct rusage *usage)
{
    const struct proc_file io = {"/proc/self", "io", NULL};
    double before[VALUE_COUNT], after[VALUE_COUNT];

    reaper->version++;
    process_read_io(io, before);
    pid_t pid = wait4(child, status, WNOHANG | WUNTRACED, usage);

    if (pid > 0 && !WIFSTOPPED(*status)) {
        process_read_io(io, after);
        for (enum value i = VALUE_READ; i <= VALUE_WCHAR; i++)
            enter(reaper, i, after[i] - before[i]);
        enter_usage(reaper, usage);
    }
    reaper->version++;
    return pid;
}

pid_t reaper_wait(struct reaper *reaper, int *status, struct rusage *usage)
{
    pid_t pid = 0;

    /* A child that was stopped may have gone on before it is waited for. */
    while (!pid) {
        siginfo_t next = {0};

        /* Whose a child is can be told only while it is there. */
        if (waitid(P_ALL, 0, &next, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) != 0 || !next.si_pid)
            return 0;
        pid = reaper && reaper_owns(reaper, next.si_pid)
                  ? wait_and_enter(reaper, next.si_pid, status, usage)
                  : wait4(next.si_pid, status, WNOHANG | WUNTRACED, usage);
    }
    if (reaper)
        forget_departed_strangers(reaper);
    return pid;
}

bool reaper_read(const struct reaper *reaper, double values[VALUE_COUNT])
{
    unsigned version = reaper->version;
    double copy[VALUE_COUNT];

    for (int i = 0; i < VALUE_COUNT; i++)
        copy[i] = reaper->values[i];
    if (version % 2 || version != reaper->version)
        return false;
    memcpy(values, copy, sizeof copy);
    return true;
}
