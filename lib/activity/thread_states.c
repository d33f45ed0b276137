#include "activity/thread_states.h"

#include "activity/spin.h"
#include "activity/wait.h"

/* The time on a core is brought up to date only at a tick, and that in the run queue only at its
 * end. So up to this many seconds of one interval can come with the next. */
static const double most_excess = 0.05;

/* At a sample, the waits of so many threads of a process are looked up. */
constexpr int MOST_OBSERVED = 8;

void thread_states_probe(const struct member *member, struct thread *thread)
{
    if (wait_observe(member->process.pid, thread))
        thread->activity.sightings[thread->activity.wait]++;
}

double thread_work(const struct thread *thread)
{
    double work = 0;

    for (enum state state = 0; state <= STATE_DISK; state++)
        work += thread->activity.shares[state];
    return work;
}

/* A sample often comes at a line of output, when the thread has just turned to something else. So
 * what it is seen in then counts for the next interval, and for the last only if nothing else does.
 */
static void divide_waiting(struct thread_activity *activity, double waiting, bool has_run,
                           bool is_seen)
{
    float sightings = 0;

    for (enum wait wait = 0; wait < WAITS; wait++)
        sightings += activity->sightings[wait];
    for (enum wait wait = 0; wait < WAITS; wait++) {
        float part = sightings > 0 && has_run ? activity->sightings[wait] / sightings
                                              : (float)(wait == activity->wait);

        activity->waits[wait] = (float)waiting * part;
        activity->shares[wait_kinds[wait].state] += activity->waits[wait];
        activity->sightings[wait] = (float)(is_seen && wait == activity->wait);
    }
    activity->waiting = (float)waiting;
}

/* Returns the seconds that the thread was off the run queue, and sets those in it. One that never
 * slept has lost the rest to the hypervisor, to a quota, or to a wait that is not yet counted. */
static double find_waiting(struct thread *thread, double seconds, double run, double *delay)
{
    struct thread_activity *activity = &thread->activity;
    bool never_slept = activity->was_ready && thread->state == 'R' &&
                       thread->voluntary == activity->voluntary_before;
    double rest = seconds - run - (never_slept ? 0 : *delay) - activity->excess;

    activity->excess = smaller(larger(-rest, 0), most_excess);
    *delay = never_slept ? larger(rest, 0) : *delay;
    return never_slept ? 0 : larger(rest, 0);
}

/* Returns whether the thread's wait was looked up. */
static bool measure(struct member *member, struct thread *thread, int64_t last, bool may_observe)
{
    struct thread_activity *activity = &thread->activity;
    const struct thread_times now = thread->times, before = activity->before;
    bool is_main = thread == &member->threads.main;
    int64_t born = member->process.row.born, since = before.at ? before.at : born;
    double interval = (double)(now.at - (last > born ? last : born)) / NANOS;
    double run = now.run - before.run, delay = now.delay - before.delay;
    /* It is not known when a thread began, but for the main one. */
    double seconds = before.at || is_main ? (double)(now.at - since) / NANOS : run + delay;
    double waiting = find_waiting(thread, seconds, run, &delay);
    double whole = larger(run + delay + waiting, 1e-9);
    bool has_run = run > 0 || !activity->was_seen;
    bool observes = may_observe && thread->state != 'R' &&
                    (is_main || activity->counts || thread->state == 'D' || run > 0.01 * seconds ||
                     activity->wait == WAIT_DISK) &&
                    (has_run || thread->state != 'S' || activity->wait == WAIT_STOPPED);
    bool is_seen = observes ? wait_observe(member->process.pid, thread) : !has_run;

    memset(activity->shares, 0, sizeof activity->shares);
    spin_divide(member, is_main, run / whole, activity->shares);
    activity->shares[STATE_CORE] = (float)(delay / whole);
    divide_waiting(activity, waiting / whole, has_run, is_seen);
    activity->weight =
        before.at ? 1
                  : (float)smaller(smaller(seconds, interval) * NANOS / (double)(now.at - last), 1);
    activity->before = now;
    activity->was_seen = is_seen;
    activity->voluntary_before = thread->voluntary;
    activity->was_ready = thread->state == 'R';
    return observes;
}

/* While the main thread is in MPI, the rest of its team spins or sleeps for that reason. The few
 * samples of one interval may show too little of that, and those of the next too much. */
static void pass_on_mpi(const struct thread *main, struct thread_activity *activity)
{
    static const enum state idle[] = {STATE_OPENMP, STATE_LOCK};
    float *shares = activity->shares;
    float owed =
        fmaxf(activity->mpi_owed + main->activity.shares[STATE_MPI] - shares[STATE_MPI], 0);

    for (size_t i = 0; i < 2; i++) {
        float moved = fminf(owed, shares[idle[i]]);

        shares[idle[i]] -= moved;
        shares[STATE_MPI] += moved;
        owed -= moved;
    }
    activity->mpi_owed = fminf(owed, 1);
}

void thread_states_measure(struct member *member, int64_t last)
{
    struct threads *threads = &member->threads;
    int observed = 0;

    for (size_t i = 0; i <= threads->count; i++) {
        struct thread *thread = threads_at(threads, i);

        /* One whose turn it was not keeps its shares. */
        if (thread->times.at == thread->activity.before.at)
            continue;
        enum wait usual = i > 1 ? threads_at(threads, i - 1)->activity.wait : WAIT_NONE;

        /* Threads that come one after the other are mostly of one pool. But a wait for a disk is
         * work, and must not stick to one that is idle. */
        if (observed >= MOST_OBSERVED && thread->state == 'D')
            thread->activity.wait = WAIT_DISK;
        else if (observed >= MOST_OBSERVED)
            thread->activity.wait = usual == WAIT_DISK ? WAIT_OTHER : usual;
        observed += measure(member, thread, last, observed < MOST_OBSERVED);
        pass_on_mpi(&threads->main, &thread->activity);
    }
}
