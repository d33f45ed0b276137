#include "record/watch.h"

#include <errno.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/number.h"
#include "base/output.h"
#include "base/syscalls.h"
#include "process/footprint.h"
#include "record/activity_logs.h"
#include "record/glances.h"
#include "record/pace.h"
#include "record/plan.h"
#include "record/run_folder.h"

/* During the fine start, the interval is at least this many times the CPU time of a sample. */
constexpr int FINE_SLEEP_RATIO = 50;

#define POLL_PERIOD MILLISECONDS(100)

/* A sample that follows a line of output within this time is stamped as that line is. */
#define ONE_MOMENT MILLISECONDS(30)

struct watcher {
    const struct watch *watch;
    struct tree tree;
    struct machine machine;
    struct footprint footprint;
    struct output output;
    int64_t time;    /* of the last sample */
    int64_t taken;   /* its steady time */
    int64_t due;     /* that of the next one */
    int64_t read_at; /* and that of the last sample or glance */
    int64_t fine_until;
    int64_t cost; /* the CPU time of the last sample */
    struct pace pace;
    int64_t interval; /* from the last sample to the next */
    int wakeup;       /* is readable when the job has printed a telling line, or -1 */

    double cpu_doubt; /* seconds that children may have used unseen */
    struct glances glances;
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

static void read_tree(struct watcher *watcher)
{
    double uncounted = watcher->tree.uncounted;
    int64_t last = watcher->read_at;

    watcher->read_at = clock_steady();
    tree_sample(&watcher->tree);
    watcher->cpu_doubt +=
        (watcher->tree.uncounted - uncounted) * (double)(watcher->read_at - last) / NANOS / 2;
    machine_read(&watcher->machine, cgroup_pid(watcher), watcher->tree.total.values);
    footprint_update(&watcher->footprint, &watcher->tree, &watcher->machine);
    glances_note_reading(&watcher->glances, &watcher->machine, &watcher->footprint);
    if (watcher->watch->activity)
        activity_logs_update(watcher->watch->activity, &watcher->tree, &watcher->machine,
                             &watcher->footprint, watcher->read_at);
}

static void share_totals(const struct watcher *watcher, struct shared_state *shared)
{
    const struct footprint *footprint = &watcher->footprint;

    shared->cpu = watcher->tree.total.values[VALUE_CPU];
    shared->peak = footprint->peak;
    shared->memory_doubt = footprint->doubt;
    shared->tmpfs_before = footprint->tmpfs_before;
    shared->cpu_doubt = watcher->cpu_doubt + watcher->tree.unseen_seconds;
}

/* The CPU time of the work within a reading that has a budget of its own. */
static int64_t budgeted_time(const struct watcher *watcher)
{
    const struct activity_logs *activity = watcher->watch->activity;

    return watcher->footprint.sharing.budget.spent + watcher->footprint.tmpfs.searches.spent +
           (activity ? activity->breakdown.listings.spent : 0);
}

static int64_t unbudgeted_time(const struct watcher *watcher)
{
    return clock_used() - budgeted_time(watcher);
}

static void write_sample(struct watcher *watcher, int64_t time)
{
    struct tree *tree = &watcher->tree;
    double *total = tree->total.values;
    int64_t before = unbudgeted_time(watcher);

    watcher->time = time;
    watcher->taken = clock_steady();
    read_tree(watcher);
    total[VALUE_PSS] = total[VALUE_ULIMIT] = total[VALUE_ULIMIT_USED] = NAN;
    for (struct member *member = tree->members; member; member = member->next) {
        double *values = member->row.values;

        if (member->process.ended)
            continue;
        row_rate(&member->row, member->process.read_at);
        process_read_ulimit(&member->process, total);
        values[VALUE_AVAILABLE] = total[VALUE_AVAILABLE];
        if (watcher->watch->pss)
            values[VALUE_PSS] = process_read_shares(&member->process).all;
        total[VALUE_PSS] = number_sum(total[VALUE_PSS], values[VALUE_PSS]);
        write_row(watcher, &member->row);
    }
    row_rate(&tree->total, watcher->taken);
    footprint_take(&watcher->footprint, total);
    if (watcher->watch->shared)
        share_totals(watcher, watcher->watch->shared);
    write_row(watcher, &tree->total);
    output_flush(&watcher->output);
    if (watcher->watch->activity)
        activity_logs_write(watcher->watch->activity, tree, &watcher->machine.cgroup, time);
    watcher->cost = unbudgeted_time(watcher) - before;
    pace_note_sample(&watcher->pace, watcher->cost,
                     budgeted_time(watcher) + glances_spent(&watcher->glances));
}

static void glance_if_needed(struct watcher *watcher)
{
    int64_t before = unbudgeted_time(watcher);
    double memory = watcher->footprint.now;
    struct budget *budget =
        glances_poll(&watcher->glances, &watcher->machine, &watcher->tree, &watcher->footprint);

    if (!budget)
        return;
    read_tree(watcher);
    budget_charge(budget, unbudgeted_time(watcher) - before);
    glances_note_growth(&watcher->glances, memory, watcher->footprint.now);
}

/* The steady time of the next poll. The ranks of a machine would each follow the rises of all. */
static int64_t next_poll(const struct watcher *watcher, int64_t now)
{
    const struct watch *watch = watcher->watch;
    bool is_keen = now < watcher->fine_until || now < watcher->glances.follow_until;
    int64_t period = is_keen ? 0 : pace_poll_period(&watcher->pace);

    period = period > POLL_PERIOD ? period : POLL_PERIOD;
    /* Polls come a little unevenly, so as not to keep step with the job. */
    int64_t usual = now + period - now % 16 * period / 100;
    int64_t glance = glances_next(&watcher->glances, &watcher->tree);
    bool polls = watch->ranks <= 1 || (watch->activity && watch->activity->breakdown.wants_probes);

    return polls && usual < glance ? usual : glance;
}

static void poll_job(struct watcher *watcher)
{
    struct activity_logs *activity = watcher->watch->activity;

    watcher->pace.polls++;
    if (activity) {
        breakdown_probe(&activity->breakdown, &watcher->tree);
        programs_drain(&activity->programs);
    }
    if (watcher->watch->ranks <= 1 || glances_next(&watcher->glances, &watcher->tree) < INT64_MAX)
        glance_if_needed(watcher);
}

void watch_open_log(struct watch *watch)
{
    static struct run_folder folder;
    static struct activity_logs activity;

    watch->output = -1;
    if (run_folder_attach(&folder, watch->shared->folder)) {
        watch->output = run_folder_open(&folder, watch->kind);
        watch->activity = &activity;
        activity.is_rank = watch->is_rank;
        activity.programs.tracer.ranks = watch->ranks;
        activity_logs_open(&activity, &folder, watch->shared->job);
    }
    watch->shared->attached++;
    shared_state_wake_supervisor(watch->shared);
}

static void begin(struct watcher *watcher)
{
    const struct watch *watch = watcher->watch;
    sigset_t signals = signal_set_of(SIGCHLD);

    output_open(&watcher->output, watch->output);
    watcher->output.at = row_put_header(output_reserve(&watcher->output, ROW_ROOM), watch->pss);
    watcher->due = clock_steady();
    watcher->fine_until = watch->fine_start ? watcher->due + FINE_TIME : 0;
    watcher->tree.counts_unwaited = true;
    watcher->footprint.sharing.has_siblings = watch->ranks > 1;
    glances_open(&watcher->glances);
    watcher->wakeup = watch->shared ? signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK) : -1;
    write_sample(watcher, row_time_after(0));
}

/* The fine start is less fine for a job of very many processes, and ends when space is short. Such
 * a job gets fewer samples later too, by degrees, as a reader would take a leap for a hole. */
static int64_t next_interval(const struct watcher *watcher)
{
    const struct watch *watch = watcher->watch;
    int64_t interval = watch->shared ? watch->shared->interval : watch->interval;
    int64_t fine = FINE_INTERVAL * (1 + FINE_SLEEP_RATIO * watcher->cost / FINE_INTERVAL);
    double affordable =
        smaller((double)pace_interval(&watcher->pace), 1.5 * (double)watcher->interval);

    if (watcher->due < watcher->fine_until && interval == watch->interval && fine < interval)
        return fine;
    if (!watch->fine_start || affordable <= (double)interval)
        return interval;
    if (watch->activity)
        activity_logs_note_interval(watch->activity, (int64_t)affordable);
    return (int64_t)affordable;
}

/* A phase may begin at that line, and is then charged nothing that came before it. */
static void sample_at_line(struct watcher *watcher, int64_t interval)
{
    int64_t line = watcher->watch->shared->telling_line, now = row_time_after(watcher->time);
    int64_t spacing = interval / 25 > ROW_SHORTEST_INTERVAL ? interval / 25 : ROW_SHORTEST_INTERVAL;

    drain(watcher->wakeup);
    if (line - watcher->time < spacing)
        return;
    write_sample(watcher, now - line < ONE_MOMENT && line < now ? line : now);
    if (watcher->due - watcher->taken < spacing)
        watcher->due += interval;
}

/* Waits for the next sample, and takes it. True if it came early, as `event` could be read. */
static bool wait_and_sample(struct watcher *watcher, int event)
{
    struct activity_logs *activity = watcher->watch->activity;
    struct pollfd events[] = {{event, POLLIN, 0}, {watcher->wakeup, POLLIN, 0}, {-1, POLLIN, 0}};
    int64_t interval = watcher->interval = next_interval(watcher), now = clock_steady();

    if (watcher->due <= now)
        watcher->due += ((now - watcher->due) / interval + 1) * interval;
    for (int64_t poll = next_poll(watcher, now); now < watcher->due && !events[0].revents;
         now = clock_steady()) {
        bool polls = poll < watcher->due - GLANCE_PERIOD / 2;
        int64_t left = (polls ? poll : watcher->due) - now;

        left = left > 0 ? left : 0;
        events[2].fd =
            activity && activity->programs.tracer.count ? activity->programs.tracer.ready : -1;
        ppoll(events, COUNT(events), &(struct timespec){left / NANOS, left % NANOS}, NULL);
        if (events[1].revents && !events[0].revents) {
            sample_at_line(watcher, interval);
        } else if (polls && clock_steady() >= poll) {
            poll_job(watcher);
            poll = next_poll(watcher, clock_steady());
        }
        if (activity && events[2].revents) {
            tracer_acknowledge(&activity->programs.tracer);
            programs_drain(&activity->programs);
        }
    }
    write_sample(watcher, row_time_after(watcher->time));
    return events[0].revents;
}

static void note_end(const struct watcher *watcher)
{
    if (watcher->watch->shared)
        watcher->watch->shared->is_sampled = !watcher->output.error;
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
    if (tree_open(&watcher.tree, NULL))
        tree_add(&watcher.tree, pid);
    if (!watcher.tree.members) {
        report("cannot watch process %d: %s", pid, strerror(errno == ENOMEM ? ENOMEM : ESRCH));
        return false;
    }
    watcher.tree.total.born = watcher.tree.members->row.born;
    begin(&watcher);
    while (watcher.tree.living && !watcher.output.error && (stop < 0 || end >= 0))
        if (wait_and_sample(&watcher, end))
            end = -1;
    note_end(&watcher);
    return output_finish(&watcher.output);
}

int watch_job(const struct watch *watch, const struct reaper *reaper, int end)
{
    static struct watcher watcher;

    watcher.watch = watch;
    proc_keep_files();
    if (!tree_open(&watcher.tree, reaper))
        return ENOMEM;
    begin(&watcher);
    while (!watcher.output.error && !wait_and_sample(&watcher, end))
        continue;
    note_end(&watcher);
    return output_close(&watcher.output);
}
