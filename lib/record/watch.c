#include "record/watch.h"

#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "base/output.h"
#include "process/machine.h"
#include "record/plan.h"
#include "record/run_folder.h"

/* During the fine start, the interval is at least this many times the CPU time of a sample. */
enum { FINE_SLEEP_RATIO = 50 };

struct watcher {
    const struct watch *watch;
    struct tree tree;
    struct machine machine;
    struct output output;
    int64_t time; /* of the last sample */
    int64_t due;  /* steady time of the next one */
    int64_t fine_until;
    int64_t cost; /* the CPU time of the last sample */
};

static void write_row(struct watcher *watcher, const struct row *row)
{
    watcher->output.at = row_put(output_reserve(&watcher->output, ROW_ROOM), watcher->time, row,
                                 watcher->watch->pss);
}

/* The process whose cgroup is read, or 0 to keep the last one. If the job has ended before the
 * first sample, our own cgroup is used. */
static pid_t cgroup_pid(const struct watcher *watcher)
{
    for (const struct member *member = watcher->tree.members; member; member = member->next)
        if (!member->process.ended)
            return member->process.pid;
    return watcher->tree.reaper && !watcher->machine.next_search ? getpid() : 0;
}

static void write_sample(struct watcher *watcher)
{
    struct row *total = &watcher->tree.total;
    int64_t before = clock_used();

    watcher->time = row_time_after(watcher->time);
    tree_sample(&watcher->tree);
    machine_read(&watcher->machine, cgroup_pid(watcher), total->values);
    for (struct member *member = watcher->tree.members; member; member = member->next) {
        member->row.values[VALUE_AVAILABLE] = total->values[VALUE_AVAILABLE];
        if (!member->process.ended)
            write_row(watcher, &member->row);
    }
    if (watcher->watch->shared)
        watcher->watch->shared->peak = total->values[VALUE_PEAK];
    write_row(watcher, total);
    output_flush(&watcher->output);
    watcher->cost = clock_used() - before;
}

void watch_open_log(struct watch *watch)
{
    static struct run_folder folder;

    watch->output = run_folder_attach(&folder, watch->shared->folder)
                        ? run_folder_open(&folder, watch->kind)
                        : -1;
    watch->shared->attached++;
    shared_state_wake_supervisor(watch->shared);
}

static void begin(struct watcher *watcher)
{
    const struct watch *watch = watcher->watch;

    output_open(&watcher->output, watch->output);
    watcher->output.at = row_put_header(output_reserve(&watcher->output, ROW_ROOM), watch->pss);
    watcher->due = clock_steady();
    watcher->fine_until = watch->fine_start ? watcher->due + FINE_TIME : 0;
    write_sample(watcher);
}

/* The fine start is less fine for a job of very many processes, and ends when space is short. */
static int64_t next_interval(const struct watcher *watcher)
{
    const struct watch *watch = watcher->watch;
    int64_t interval = watch->shared ? watch->shared->interval : watch->interval;
    int64_t fine = FINE_INTERVAL * (1 + FINE_SLEEP_RATIO * watcher->cost / FINE_INTERVAL);

    return watcher->due < watcher->fine_until && interval == watch->interval && fine < interval
               ? fine
               : interval;
}

/* Waits for the next sample, and takes it. True if it came early, as `event` could be read. */
static bool wait_and_sample(struct watcher *watcher, int event)
{
    int64_t interval = next_interval(watcher), now = clock_steady();

    if (watcher->due <= now)
        watcher->due += ((now - watcher->due) / interval + 1) * interval;
    struct timespec left = {(watcher->due - now) / NANOS, (watcher->due - now) % NANOS};
    bool early = ppoll(&(struct pollfd){event, POLLIN, 0}, 1, &left, NULL) > 0;

    write_sample(watcher);
    return early;
}

/* Returns a descriptor that becomes readable when the process ends, or -1. */
static int open_pidfd(pid_t pid)
{
#ifdef SYS_pidfd_open
    return (int)syscall(SYS_pidfd_open, pid, 0);
#else
    return -1;
#endif
}

/* /proc/N also exists if N is the id of a thread. */
static bool is_process(pid_t pid)
{
    double leader;

    proc_fields((struct proc_file){"status", .pid = pid},
                (struct proc_field[]){{"Tgid:", &leader}, {0}});
    if (leader > 0 && leader != pid)
        report("%d is a thread of process %.0f", pid, leader);
    return !(leader > 0 && leader != pid);
}

bool watch_is_possible(void)
{
    bool possible = proc_is_usable();

    if (!possible)
        report("no series of processes: /proc is missing, or is that of another pid namespace");
    return possible;
}

bool watch_can_find(pid_t pid)
{
    if (!watch_is_possible() || !is_process(pid))
        return false;
    if (process_parent(pid) < 0)
        report("cannot watch process %d: %s", pid, strerror(ESRCH));
    return process_parent(pid) >= 0;
}

bool watch_process(const struct watch *watch, int stop)
{
    static struct watcher watcher;
    pid_t pid = watch->pid;
    int end = stop >= 0 ? stop : open_pidfd(pid);

    watcher.watch = watch;
    proc_keep_files();
    if (!watch_can_find(pid))
        return false;
    if (tree_open(&watcher.tree, NULL, watch->pss))
        tree_add(&watcher.tree, pid);
    if (!watcher.tree.members) {
        report("cannot watch process %d: %s", pid, strerror(errno == ENOMEM ? ENOMEM : ESRCH));
        return false;
    }
    watcher.tree.total.born = watcher.tree.members->row.born;
    /* The reading by which it was found is no sample, and so no base for a rate. */
    watcher.tree.members->process.row.earlier[0].time = 0;
    begin(&watcher);
    while (watcher.tree.living && !watcher.output.error && (stop < 0 || end >= 0))
        if (wait_and_sample(&watcher, end))
            end = -1;
    return output_finish(&watcher.output);
}

int watch_job(const struct watch *watch, const struct reaper *reaper, int end)
{
    static struct watcher watcher;

    watcher.watch = watch;
    proc_keep_files();
    if (!tree_open(&watcher.tree, reaper, watch->pss))
        return ENOMEM;
    begin(&watcher);
    while (!watcher.output.error && !wait_and_sample(&watcher, end))
        continue;
    return output_close(&watcher.output);
}
