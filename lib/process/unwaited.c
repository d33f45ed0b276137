#include "process/unwaited.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "base/syscalls.h"

struct unwaited {
    pid_t owner;
    int64_t since; /* steady time, in the ticks in which the start of a process is known */
    int with_children, alone;     /* descriptors of the two counters, or -1 */
    double reaped_before, waited; /* the CPU time of children that the owner did wait for */
    double seconds;
    bool has_owner; /* in this sample */
};

/* A task clock counts the time in the kernel too, but only root may ask for that. */
static int open_counter(pid_t pid, bool with_children)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .inherit = with_children,
                                    .exclude_kernel = true,
                                    .exclude_hv = true};

    return (int)syscall(SYS_perf_event_open, &event, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static double read_counter(int descriptor)
{
    uint64_t nanoseconds = 0;

    return read(descriptor, &nanoseconds, sizeof nanoseconds) > 0 ? (double)nanoseconds / NANOS : 0;
}

struct unwaited *unwaited_new(const struct process *owner)
{
    struct unwaited *unwaited = malloc(sizeof *unwaited);

    if (!unwaited)
        return NULL;
    *unwaited = (struct unwaited){.owner = owner->pid,
                                  .alone = open_counter(owner->pid, false),
                                  .reaped_before = owner->reaped[VALUE_CPU],
                                  .has_owner = true};
    unwaited->with_children = open_counter(owner->pid, true);
    unwaited->since = clock_steady() - (int64_t)(process_tick() * NANOS);
    if (unwaited->alone >= 0 && unwaited->with_children >= 0)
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
    unwaited->seconds = read_counter(unwaited->with_children);
    unwaited->seconds -= read_counter(unwaited->alone) + unwaited->waited;
    unwaited->has_owner = false;
}

void unwaited_note_living(struct unwaited *unwaited, const struct process *process)
{
    if (unwaited_covers(unwaited, process)) {
        unwaited->seconds -= process->row.values[VALUE_CPU] + process->reaped[VALUE_CPU];
    } else if (process->pid == unwaited->owner && unwaited->alone >= 0) {
        double waited = process->reaped[VALUE_CPU] - unwaited->reaped_before;

        unwaited->seconds -= waited - unwaited->waited;
        unwaited->waited = waited;
        unwaited->has_owner = true;
    }
}

double unwaited_settle(struct unwaited *unwaited)
{
    if (!unwaited->has_owner) {
        close_if_open(&unwaited->with_children);
        close_if_open(&unwaited->alone);
    }
    return larger(unwaited->seconds, 0);
}

void unwaited_free(struct unwaited *unwaited)
{
    close_if_open(&unwaited->with_children);
    close_if_open(&unwaited->alone);
    free(unwaited);
}
