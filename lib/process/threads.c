#include "process/threads.h"

#include <stdlib.h>

struct thread {
    pid_t id;
    int status, children;
    double voluntary, forced;
};

static void close_thread(struct thread *thread)
{
    proc_close(&thread->status);
    proc_close(&thread->children);
}

static bool count_switches(struct threads *threads, pid_t pid, struct thread *thread)
{
    struct proc_file status = {"status", .pid = pid, .thread = thread->id, .kept = &thread->status};
    double state, voluntary, forced;

    if (!proc_fields(status, (struct proc_field[]){{"State:", &state},
                                                   {"voluntary_ctxt_switches:", &voluntary},
                                                   {"nonvoluntary_ctxt_switches:", &forced},
                                                   {0}})) {
        close_thread(thread);
        return false;
    }
    threads->voluntary += larger(voluntary - thread->voluntary, 0);
    threads->forced += larger(forced - thread->forced, 0);
    threads->blocked += state == 'D';
    thread->voluntary = voluntary;
    thread->forced = forced;
    return true;
}

struct scan {
    struct threads *threads;
    pid_t pid;
};

static void add_if_new(pid_t id, void *context)
{
    const struct scan *scan = context;
    struct threads *threads = scan->threads;
    struct thread thread = {.id = id};

    if (id == scan->pid)
        return;
    for (size_t i = 0; i < threads->count; i++)
        if (threads->others[i].id == id)
            return;
    if (threads->count == threads->room) {
        struct thread *more = reallocarray(threads->others, 2 * threads->room + 4, sizeof thread);

        if (!more)
            return;
        threads->others = more;
        threads->room = 2 * threads->room + 4;
    }
    if (count_switches(threads, scan->pid, &thread))
        threads->others[threads->count++] = thread;
}

void threads_update(struct threads *threads, const struct process *process)
{
    size_t left = 0;

    if (!process->ran)
        return;
    threads->blocked = 0;
    for (size_t i = 0; i < threads->count; i++)
        if (count_switches(threads, process->pid, &threads->others[i]))
            threads->others[left++] = threads->others[i];
    threads->count = left;
    if (process->row.values[VALUE_THREADS] > (double)left + (process->state != 'Z'))
        proc_each_entry((struct proc_file){"task", .pid = process->pid}, add_if_new,
                        &(struct scan){threads, process->pid});
}

bool threads_each_child(struct threads *threads, pid_t pid, proc_visitor *visit, void *context)
{
    struct proc_file of_main = {"children", .pid = pid, .thread = pid, .kept = &threads->children};

    for (size_t i = 0; i < threads->count; i++)
        proc_each_listed((struct proc_file){"children", .pid = pid, .thread = threads->others[i].id,
                                            .kept = &threads->others[i].children},
                         visit, context);
    return proc_each_listed(of_main, visit, context);
}

void threads_close(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++)
        close_thread(&threads->others[i]);
    proc_close(&threads->children);
    free(threads->others);
}
