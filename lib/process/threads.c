#include "process/threads.h"

#include <stdlib.h>

/* The threads of a process take turns if reading them all costs more than TURN_COST, where the
 * times of one cost 1. FEW_THREADS never do. */
constexpr int FEW_THREADS = 32;
constexpr int STATUS_COST = 4;
constexpr int TURN_COST = FEW_THREADS * (1 + STATUS_COST);

/* So many of those that work are read out of turn. */
constexpr int MOST_FOLLOWED = 8;

static void close_thread(struct thread *thread)
{
    proc_close(&thread->schedstat);
    proc_close(&thread->status);
    proc_close(&thread->children);
    proc_close(&thread->activity.stat);
    proc_close(&thread->activity.wchan);
    ring_close(&thread->activity.samples);
    thread->id = 0;
}

/* False if the thread is gone, or the kernel has no CONFIG_SCHED_INFO. */
static bool read_times(pid_t pid, struct thread *thread, bool keeps_file)
{
    struct proc_file file = {"schedstat", .pid = pid, .thread = thread->id,
                             .kept = keeps_file || thread->schedstat ? &thread->schedstat : NULL};
    char buffer[PROC_ROOM];
    struct text words[3];

    if (text_words(proc_read(file, buffer), words, 3) < 3 || text_is(words[2], "0"))
        return false;
    thread->times = (struct thread_times){clock_steady(), proc_number(words[0]) / NANOS,
                                          proc_number(words[1]) / NANOS, proc_number(words[2])};
    return true;
}

/* Returns what that has cost. A thread that is gone is closed. */
static int read_thread(struct threads *threads, pid_t pid, struct thread *thread)
{
    bool keeps_files = threads->count <= TURN_COST;
    struct proc_file status = {"status", .pid = pid, .thread = thread->id,
                               .kept = keeps_files || thread->status ? &thread->status : NULL};
    double before = thread->times.run, state, voluntary, forced;

    if (read_times(pid, thread, keeps_files) && thread->times.run == before && thread->state == 'S')
        return keeps_files ? 1 : 2;
    if (!proc_fields(status, (struct proc_field[]){{"State:", &state},
                                                   {"voluntary_ctxt_switches:", &voluntary},
                                                   {"nonvoluntary_ctxt_switches:", &forced},
                                                   {0}})) {
        close_thread(thread);
        return 1;
    }
    threads->voluntary += larger(voluntary - thread->voluntary, 0);
    threads->forced += larger(forced - thread->forced, 0);
    thread->state = (char)larger(state, 0);
    thread->voluntary = voluntary;
    thread->forced = forced;
    thread->has_run = true;
    return (keeps_files ? 1 : 2) * (1 + STATUS_COST);
}

static int compare_ids(const void *left, const void *right)
{
    return ((const struct thread *)left)->id - ((const struct thread *)right)->id;
}

struct scan {
    struct threads *threads;
    size_t known, room;
};

static void add_if_new(pid_t id, void *context)
{
    struct scan *scan = context;
    struct threads *threads = scan->threads;
    struct thread thread = {.id = id};

    if (id == threads->main.id ||
        (scan->known && bsearch(&thread, threads->others, scan->known, sizeof thread, compare_ids)))
        return;
    if (threads->count == scan->room) {
        struct thread *more = reallocarray(threads->others, 2 * scan->room + 4, sizeof thread);

        if (!more)
            return;
        threads->others = more;
        scan->room = 2 * scan->room + 4;
    }
    threads->others[threads->count++] = thread;
}

static void drop_ended(struct threads *threads)
{
    size_t left = 0;

    threads->blocked = 0;
    for (size_t i = 0; i < threads->count; i++) {
        if (!threads->others[i].id)
            continue;
        threads->blocked += threads->others[i].state == 'D';
        if (left++ < i)
            threads->others[left - 1] = threads->others[i];
    }
    threads->count = left;
}

static void read_in_turn(struct threads *threads, pid_t pid)
{
    int64_t start = clock_steady();
    int followed = 0;

    for (size_t done = 0, cost = 0; done < threads->count && cost < TURN_COST; done++) {
        threads->turn %= threads->count;
        cost += (size_t)read_thread(threads, pid, &threads->others[threads->turn++]);
    }
    for (size_t i = 0; i < threads->count && followed < MOST_FOLLOWED; i++) {
        struct thread *thread = &threads->others[i];

        if (thread->id && thread->activity.counts && thread->times.at < start) {
            read_thread(threads, pid, thread);
            followed++;
        }
    }
    drop_ended(threads);
}

static void read_new(struct threads *threads, pid_t pid)
{
    struct scan scan = {threads, threads->count, threads->count};

    proc_each_entry((struct proc_file){"task", .pid = pid}, add_if_new, &scan);
    for (size_t i = scan.known; i < threads->count && i < scan.known + FEW_THREADS; i++)
        read_thread(threads, pid, &threads->others[i]);
    drop_ended(threads);
    if (threads->count)
        qsort(threads->others, threads->count, sizeof *threads->others, compare_ids);
}

void threads_update(struct threads *threads, const struct process *process)
{
    struct thread *main = &threads->main;

    main->id = process->pid;
    main->state = process->state;
    main->voluntary = process->row.values[VALUE_VOLUNTARY];
    if (!process->ran) {
        for (size_t i = 0; i <= threads->count; i++)
            if (threads_at(threads, i)->times.at)
                threads_at(threads, i)->times.at = process->read_at;
        return;
    }
    if (!read_times(process->pid, main, true))
        main->times =
            (struct thread_times){process->read_at, .run = process->row.values[VALUE_CPU]};
    read_in_turn(threads, process->pid);
    if (process->row.values[VALUE_THREADS] > (double)threads->count + (process->state != 'Z'))
        read_new(threads, process->pid);
}

bool threads_each_child(struct threads *threads, pid_t pid, proc_visitor *visit, void *context)
{
    bool are_few = threads->count <= FEW_THREADS;

    for (size_t i = 0; i < threads->count; i++) {
        struct thread *thread = &threads->others[i];

        if (are_few || thread->has_run)
            proc_each_listed((struct proc_file){"children", .pid = pid, .thread = thread->id,
                                                .kept = are_few ? &thread->children : NULL},
                             visit, context);
        thread->has_run = false;
    }
    return proc_each_listed(
        (struct proc_file){"children", .pid = pid, .thread = pid, .kept = &threads->main.children},
        visit, context);
}

void threads_close(struct threads *threads)
{
    for (size_t i = 0; i <= threads->count; i++)
        close_thread(threads_at(threads, i));
    free(threads->others);
}
