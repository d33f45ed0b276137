#include "activity/tracer.h"

#include <errno.h>
#include <sched.h>
#include <sys/epoll.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"
#include "process/proc.h"

/* What tracing costs the job, in nanoseconds, as measured in a virtual machine. There is an event
 * for each CPU, and each new thread or process gets a copy of all. */
constexpr int FORK_COST = 10000;
constexpr int FORK_COST_PER_CPU = 3000;
constexpr int SWITCH_COST = 600;
constexpr int SWITCH_COST_PER_CPU = 20;

/* It may cost this share of the job's CPU time, or of the clock's if that is more; and beyond that,
 * so much at once. */
static const double most_share = 0.005;
#define MOST_AHEAD ((double)MILLISECONDS(10))

/* Of all ranks of a machine together. They take memory that cannot be swapped. */
constexpr int MOST_RINGS = 512;

struct trace_cpu {
    struct ring ring;
    int64_t since; /* when a thread of the job got this CPU, or 0 if none has it */
};

/* What sample_id_all puts at the end of each record. */
struct record_end {
    pid_t pid, thread;
    int64_t time;
};

struct task_record {
    struct perf_event_header header;
    pid_t pid, parent, thread;
};

struct name_record {
    struct perf_event_header header;
    pid_t pid, thread;
    char name[];
};

struct draining {
    struct tracer *tracer;
    struct trace_cpu *cpu;
    double run; /* nanoseconds */
};

static void stop(struct tracer *tracer)
{
    while (tracer->count)
        ring_close(&tracer->cpus[--tracer->count].ring);
    free(tracer->cpus);
    tracer->cpus = NULL;
    tracer->is_over = false;
    proc_close(&tracer->ready);
}

static void settle(struct tracer *tracer, double run)
{
    int64_t now = clock_steady();

    tracer->spent = larger(
        tracer->spent - most_share * larger(run, (double)(now - tracer->settled_at)), -MOST_AHEAD);
    tracer->settled_at = now;
}

static bool add_cpu(struct tracer *tracer, pid_t pid, int cpu)
{
    struct perf_event_attr event = {.config = PERF_COUNT_SW_DUMMY,
                                    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
                                    .inherit = true,
                                    .comm = true,
                                    .task = true,
                                    .context_switch = true,
                                    .sample_id_all = true,
                                    .use_clockid = true,
                                    .clockid = CLOCK_BOOTTIME,
                                    .watermark = true,
                                    .wakeup_watermark = RING_BYTES / 2};
    struct ring *ring = &APPEND(tracer->cpus, tracer->count)->ring;

    return ring_open(ring, event, pid, cpu) &&
           epoll_ctl(tracer->ready, EPOLL_CTL_ADD, ring->descriptor,
                     &(struct epoll_event){.events = EPOLLIN}) == 0;
}

void tracer_start(struct tracer *tracer, pid_t pid)
{
    cpu_set_t cpus;

    settle(tracer, 0);
    if (tracer->count || tracer->refusal || tracer->spent > 0 ||
        sched_getaffinity(pid, sizeof cpus, &cpus) != 0)
        return;
    if (CPU_COUNT(&cpus) * tracer->ranks > MOST_RINGS) {
        tracer->has_missed = true;
        return;
    }
    bool ok = (tracer->ready = epoll_create1(EPOLL_CLOEXEC)) > 0;

    for (unsigned cpu = 0; cpu < CPU_SETSIZE && ok; cpu++)
        ok = !CPU_ISSET(cpu, &cpus) || add_cpu(tracer, pid, (int)cpu);
    if (ok)
        return;
    tracer->refusal = errno == ESRCH ? 0 : errno;
    stop(tracer);
}

static struct trace_event *add_event(struct tracer *tracer, struct trace_event event)
{
    return memcpy(APPEND(tracer->events, tracer->event_count), &event, sizeof event);
}

static void leave_cpu(struct draining *draining, const struct record_end *end)
{
    struct tracer *tracer = draining->tracer;
    int64_t since = draining->cpu->since;

    draining->cpu->since = 0;
    tracer->spent += SWITCH_COST + SWITCH_COST_PER_CPU * (double)tracer->count;
    if (!since)
        return;
    draining->run += (double)(end->time - since);
    add_event(tracer, (struct trace_event){TRACE_RUN, end->pid, end->time, .since = since});
}

static void take_record(const struct perf_event_header *header, void *context)
{
    struct draining *draining = context;
    struct tracer *tracer = draining->tracer;
    const struct record_end *end =
        (const void *)((const char *)header + header->size - sizeof *end);
    const struct task_record *task = (const void *)header;
    const struct name_record *exec = (const void *)header;

    if (header->type == PERF_RECORD_SWITCH && header->misc & PERF_RECORD_MISC_SWITCH_OUT) {
        leave_cpu(draining, end);
    } else if (header->type == PERF_RECORD_SWITCH) {
        draining->cpu->since = end->time;
    } else if (header->type == PERF_RECORD_FORK) {
        tracer->spent += FORK_COST + FORK_COST_PER_CPU * (double)tracer->count;
        if (task->pid == task->thread)
            add_event(tracer, (struct trace_event){TRACE_FORK, task->pid, end->time,
                                                   .parent = task->parent});
    } else if (header->type == PERF_RECORD_COMM && header->misc & PERF_RECORD_MISC_COMM_EXEC) {
        memccpy(
            add_event(tracer, (struct trace_event){TRACE_EXEC, exec->pid, end->time, .name = ""})
                ->name,
            exec->name, 0, TRACE_NAME_ROOM - 1);
    } else if (header->type == PERF_RECORD_EXIT) {
        leave_cpu(draining, &(struct record_end){task->pid, task->thread, end->time});
        if (task->pid == task->thread)
            add_event(tracer, (struct trace_event){TRACE_EXIT, task->pid, .time = end->time});
    } else if (header->type == PERF_RECORD_LOST) {
        draining->cpu->since = 0;
        tracer->has_missed = true;
    }
}

static int compare_times(const void *left, const void *right)
{
    const struct trace_event *a = left, *b = right;

    return a->time != b->time ? (a->time > b->time ? 1 : -1) : (int)a->kind - (int)b->kind;
}

void tracer_drain(struct tracer *tracer)
{
    struct draining draining = {.tracer = tracer};
    free(tracer->events);
    tracer->events = NULL;
    tracer->event_count = 0;
    if (!tracer->count)
        return;
    for (draining.cpu = tracer->cpus; draining.cpu < tracer->cpus + tracer->count; draining.cpu++)
        ring_drain(&draining.cpu->ring, take_record, &draining);
    SORT(tracer->events, tracer->event_count, compare_times);
    settle(tracer, draining.run);
    tracer->has_missed |= tracer->spent > MOST_AHEAD;
    if (tracer->spent > MOST_AHEAD || tracer->is_over)
        stop(tracer);
}

void tracer_acknowledge(struct tracer *tracer)
{
    struct epoll_event event;

    tracer->is_over =
        tracer->count && epoll_wait(tracer->ready, &event, 1, 0) > 0 && event.events & EPOLLHUP;
}
