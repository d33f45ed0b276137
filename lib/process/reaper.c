#include "process/reaper.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "process/threads.h"

constexpr int MOST_OUTSIDERS = 4096;

struct reaper {
    pid_t pid, job;
    atomic_uint sequence; /* a seqlock: odd while a child is being reaped and counted */
    _Atomic double values[VALUE_COUNT];
    atomic_size_t outsider_count;
    _Atomic pid_t outsiders[MOST_OUTSIDERS]; /* pids that are not the job's; 0 once gone */
};

void reaper_disown(struct reaper *reaper, pid_t child)
{
    size_t count = reaper->outsider_count;

    if (count < MOST_OUTSIDERS) {
        reaper->outsiders[count] = child;
        reaper->outsider_count = count + 1;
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
        proc_each_entry((struct proc_file){"", .folder = "/proc"}, disown_if_child, reaper);
    threads_close(&threads);
    return reaper;
}

bool reaper_owns(const struct reaper *reaper, pid_t child)
{
    pid_t session = getsid(child);

    for (size_t i = 0; i < reaper->outsider_count; i++)
        if (reaper->outsiders[i] == child || (session > 0 && reaper->outsiders[i] == session))
            return false;
    return true;
}

pid_t reaper_pid(const struct reaper *reaper)
{
    return reaper->pid;
}

/* Once no process or process group has an outsider's id, a process of the job may get it. */
static void forget_ended_outsiders(struct reaper *reaper)
{
    for (size_t i = 0; i < reaper->outsider_count; i++) {
        pid_t outsider = reaper->outsiders[i];

        if (outsider && getsid(outsider) < 0 && kill(-outsider, 0) != 0 && errno == ESRCH)
            reaper->outsiders[i] = 0;
    }
}

static void add_counter(struct reaper *reaper, enum value counter, double amount)
{
    reaper->values[counter] = number_sum(reaper->values[counter], amount);
}

static void add_usage(struct reaper *reaper, const struct rusage *usage)
{
    add_counter(reaper, VALUE_CPU,
                (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
                    (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6);
    add_counter(reaper, VALUE_MINOR_FAULTS, (double)usage->ru_minflt);
    add_counter(reaper, VALUE_MAJOR_FAULTS, (double)usage->ru_majflt);
    add_counter(reaper, VALUE_VOLUNTARY, (double)usage->ru_nvcsw);
    add_counter(reaper, VALUE_FORCED, (double)usage->ru_nivcsw);
    reaper->values[VALUE_PEAK] =
        larger(reaper->values[VALUE_PEAK], 1024 * (double)usage->ru_maxrss);
}

/* rusage lacks rchar and wchar, but wait4 adds the child's to our own /proc/self/io. */
static pid_t wait_and_count(struct reaper *reaper, pid_t child, int *status, struct rusage *usage)
{
    const struct proc_file io = {"io", .folder = "/proc/self"};
    double before[VALUE_COUNT], after[VALUE_COUNT];

    reaper->sequence++;
    process_read_io(io, before);
    pid_t pid = wait4(child, status, WNOHANG | WUNTRACED, usage);

    if (pid > 0 && !WIFSTOPPED(*status)) {
        process_read_io(io, after);
        for (enum value i = VALUE_READ; i <= VALUE_WCHAR; i++)
            add_counter(reaper, i, after[i] - before[i]);
        add_usage(reaper, usage);
    }
    reaper->sequence++;
    return pid;
}

pid_t reaper_wait(struct reaper *reaper, int *status, struct rusage *usage)
{
    pid_t pid = 0;

    /* wait4 returns 0 if a stopped child has been continued since waitid saw it. */
    while (!pid) {
        siginfo_t next = {0};

        /* WNOWAIT, because reaper_owns needs getsid(), which fails once the child is reaped. */
        if (waitid(P_ALL, 0, &next, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) != 0 || !next.si_pid)
            return 0;
        pid = reaper && reaper_owns(reaper, next.si_pid)
                  ? wait_and_count(reaper, next.si_pid, status, usage)
                  : wait4(next.si_pid, status, WNOHANG | WUNTRACED, usage);
    }
    if (reaper)
        forget_ended_outsiders(reaper);
    return pid;
}

bool reaper_read(const struct reaper *reaper, double values[VALUE_COUNT])
{
    unsigned sequence = reaper->sequence;
    double copy[VALUE_COUNT];

    for (int i = 0; i < VALUE_COUNT; i++)
        copy[i] = reaper->values[i];
    if (sequence % 2 || sequence != reaper->sequence)
        return false;
    memcpy(values, copy, sizeof copy);
    return true;
}
