#include "process/unwaited.h"

#include <stdlib.h>

#include "base/syscalls.h"
#include "process/ring.h"

constexpr int MOST_THREADS = 256;

struct unwaited {
    pid_t owner;
    int64_t since; /* steady time, in the ticks in which the start of a process is known */

    /* A counter is of one thread, and of the threads and processes that it starts later. */
    int inherited[MOST_THREADS];
    size_t count;
    int alone; /* of the first thread without those; -1 once counting has stopped */
    bool has_failed;

    /* CPU seconds that are in the counters, and that the tree knows of in other ways. */
    struct known {
        double own;     /* the owner's */
        double waited;  /* of children that it did wait for */
        double orphans; /* that the reaper has waited for */
    } before, latest;

    double counted, first_thread, living; /* in this sample */
    bool has_owner, has_threads;
    double seconds;
};

/* A task clock counts the time in the kernel too, but only root may ask for that. */
static int open_counter(pid_t thread, bool is_inherited)
{
    struct perf_event_attr event = {.config = PERF_COUNT_SW_TASK_CLOCK, .inherit = is_inherited};

    return event_open(event, thread, -1);
}

static double read_counter(int descriptor)
{
    uint64_t nanoseconds = 0;

    return read(descriptor, &nanoseconds, sizeof nanoseconds) > 0 ? (double)nanoseconds / NANOS : 0;
}

static void add_thread(pid_t thread, void *context)
{
    struct unwaited *unwaited = context;
    int descriptor = unwaited->count < MOST_THREADS ? open_counter(thread, true) : -1;

    if (descriptor >= 0)
        unwaited->inherited[unwaited->count++] = descriptor;
    unwaited->has_failed |= descriptor < 0;
}

static void stop_counting(struct unwaited *unwaited)
{
    while (unwaited->count)
        close(unwaited->inherited[--unwaited->count]);
    close_if_open(&unwaited->alone);
}

struct unwaited *unwaited_new(const struct process *owner, double orphans)
{
    struct unwaited *unwaited = malloc(sizeof *unwaited);
    struct known before = {owner->row.values[VALUE_CPU], owner->reaped[VALUE_CPU], orphans};

    if (!unwaited)
        return NULL;
    *unwaited = (struct unwaited){owner->pid, .alone = open_counter(owner->pid, false),
                                  .before = before, .latest = before, .has_owner = true};
    if (unwaited->alone >= 0)
        proc_each_entry((struct proc_file){"task", .pid = owner->pid}, add_thread, unwaited);
    unwaited->since = clock_steady() - (int64_t)(process_tick() * NANOS);
    if (unwaited->count && !unwaited->has_failed)
        return unwaited;
    unwaited_free(unwaited);
    return NULL;
}

bool unwaited_covers(const struct unwaited *unwaited, const struct process *process)
{
    return unwaited->alone >= 0 && process->pid != unwaited->owner &&
           process->row.born > unwaited->since;
}

void unwaited_read(struct unwaited *unwaited)
{
    if (unwaited->alone < 0)
        return;
    unwaited->counted = unwaited->living = 0;
    for (size_t i = 0; i < unwaited->count; i++)
        unwaited->counted += read_counter(unwaited->inherited[i]);
    unwaited->first_thread = read_counter(unwaited->alone);
    unwaited->has_owner = false;
}

void unwaited_note_living(struct unwaited *unwaited, const struct process *process)
{
    if (unwaited_covers(unwaited, process)) {
        unwaited->living += process->row.values[VALUE_CPU] + process->reaped[VALUE_CPU];
    } else if (process->pid == unwaited->owner) {
        unwaited->latest.own = process->row.values[VALUE_CPU];
        unwaited->latest.waited = process->reaped[VALUE_CPU];
        unwaited->has_owner = true;
    }
}

double unwaited_settle(struct unwaited *unwaited, double orphans)
{
    const struct known *before = &unwaited->before, *latest = &unwaited->latest;
    double own = latest->own - before->own;

    if (unwaited->alone < 0)
        return unwaited->seconds;
    /* At the owner's end, the reaper may get its time too. */
    if (unwaited->has_owner) {
        unwaited->latest.orphans = orphans;
        unwaited->has_threads = own > 1.1 * unwaited->first_thread + process_tick();
    }
    /* Nor is it known then what its other threads have used since the sample before. */
    if (unwaited->has_owner || !unwaited->has_threads)
        unwaited->seconds =
            larger(unwaited->counted - larger(own, unwaited->first_thread) - unwaited->living -
                       (latest->waited - before->waited) - (latest->orphans - before->orphans),
                   0);
    if (!unwaited->has_owner)
        stop_counting(unwaited);
    return unwaited->seconds;
}

void unwaited_free(struct unwaited *unwaited)
{
    stop_counting(unwaited);
    free(unwaited);
}
