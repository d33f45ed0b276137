#include "activity/spin.h"

#include <errno.h>

/* Samples for each second of CPU time; primes, so as not to keep step with the job. The main thread
 * is the one in MPI, whose share 20 s of samples then give to about a point. */
constexpr int MAIN_RATE = 97;
constexpr int OTHERS_RATE = 19;
constexpr int MOST_OTHERS = 8;

/* A sampled thread pays up to 1 µs each time it gets a core, for its timer. */
constexpr int MOST_SLICES_PER_SECOND = 4000;

/* A thread that is ready to run for less of its time does not spin. */
static const double least_ready = 0.1;

/* Only root gets samples in the kernel. But a thread that polls by system calls is often caught
 * just as one returns, and its stack then shows the caller. Such a sample accounts for up to so
 * many times its own period in the kernel; Open MPI over TCP, and with sched_yield, has 9 to 17. */
constexpr int KERNEL_PER_RETURN = 25;

/* What is left of those samples after each second of CPU time. */
static const double return_memory = 0.8;

constexpr int STACK_WORDS = 16;

struct sample {
    struct perf_event_header header;
    uint64_t address, stack_size, stack[STACK_WORDS], stack_used;
};

struct tally {
    const struct member *member;
    struct member_spin *spin;
    double period, system_share;
    double seconds[LIBRARY_SYSTEM];
};

/* The first address on the stack that is of other code is taken for that of the caller. */
static enum library find_caller(const struct libraries *libraries, const struct sample *sample)
{
    for (size_t i = 0; i < STACK_WORDS && i < sample->stack_used / sizeof(uint64_t); i++) {
        enum library library = libraries_find(libraries, sample->stack[i]);

        if (library < LIBRARY_SYSTEM)
            return library;
    }
    return LIBRARY_OWN;
}

static void take_sample(const struct perf_event_header *header, void *context)
{
    const struct sample *sample = (const void *)header;
    struct tally *tally = context;
    const struct libraries *libraries = &tally->member->libraries;

    if (header->type != PERF_RECORD_SAMPLE || header->size != sizeof *sample)
        return;
    enum library library = libraries_find(libraries, sample->address);

    if (library == LIBRARY_SYSTEM) {
        library = find_caller(libraries, sample);
        if (tally->system_share > 0.02 &&
            libraries_follows_call(libraries, tally->member->process.pid, sample->address))
            tally->spin->returns[library] += tally->period;
    }
    tally->seconds[library == LIBRARY_NONE ? LIBRARY_OWN : library] += tally->period;
}

static bool may_spin(const struct member *member)
{
    const struct libraries *libraries = &member->libraries;

    return libraries_have(libraries, LIBRARY_MPI) || libraries_have(libraries, LIBRARY_GPU) ||
           (libraries_have(libraries, LIBRARY_OPENMP) && member->threads.count);
}

static bool open_samples(struct thread *thread, int rate)
{
    struct perf_event_attr event = {.config = PERF_COUNT_SW_CPU_CLOCK,
                                    .sample_period = (uint64_t)(NANOS / rate),
                                    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_STACK_USER,
                                    .sample_stack_user = STACK_WORDS * sizeof(uint64_t)};

    return ring_open(&thread->activity.samples, event, thread->id, -1);
}

/* Takes the samples of a thread, and returns the errno of a refusal or 0. `room` more of its kind
 * may be sampled. */
static int follow_thread(struct tally *tally, struct thread *thread, int rate, int *room)
{
    struct thread_activity *activity = &thread->activity;
    const struct thread_times *now = &thread->times, *before = &activity->before;
    int64_t since = before->at ? before->at : tally->member->process.row.born;
    double seconds = (double)(now->at - since) / NANOS, run = now->run - before->run;
    bool is_ready = run + now->delay - before->delay >= least_ready * seconds;
    bool is_cheap = now->slices - before->slices <= MOST_SLICES_PER_SECOND * seconds;

    ring_drain(&activity->samples, take_sample, tally);
    if (activity->samples.page)
        tally->spin->kernel += run * tally->system_share;
    if (seconds > 0 && (!is_cheap || *room <= 0 || (!is_ready && rate != MAIN_RATE)))
        ring_close(&activity->samples);
    else if (seconds > 0 && !activity->samples.page && !open_samples(thread, rate))
        return errno == ESRCH ? 0 : errno;
    *room -= activity->samples.page != NULL;
    tally->spin->is_blind |= seconds > 0 && is_ready && !is_cheap;
    return 0;
}

static void forget_returns(struct member_spin *spin, double seconds)
{
    double left = pow(return_memory, seconds);

    spin->kernel *= left;
    for (int i = 0; i < LIBRARY_SYSTEM; i++)
        spin->returns[i] *= left;
}

/* Follows the main thread, or the others. */
static int follow(struct member *member, bool of_main, double system_share)
{
    struct threads *threads = &member->threads;
    struct member_spin *spin = &member->activity.spins[of_main];
    int rate = of_main ? MAIN_RATE : OTHERS_RATE, room = MOST_OTHERS, error = 0;
    struct tally tally = {member, spin, 1.0 / rate, .system_share = system_share};
    double all = 0, kernel = spin->kernel;

    spin->is_blind = false;
    for (size_t i = !of_main; i <= (of_main ? 0 : threads->count) && !error; i++)
        error = follow_thread(&tally, threads_at(threads, i), rate, &room);
    spin->is_blind = (spin->is_blind || error) && room == MOST_OTHERS;
    for (int i = 0; i < LIBRARY_SYSTEM; i++)
        all += tally.seconds[i];
    for (int i = LIBRARY_MPI; i < LIBRARY_SYSTEM && all > 0; i++)
        spin->shares[i] = tally.seconds[i] / all;
    forget_returns(spin, all + spin->kernel - kernel);
    return error;
}

int spin_update(struct member *member, double system_share)
{
    if (!may_spin(member)) {
        /* It may have called exec. */
        ring_close(&member->threads.main.activity.samples);
        memset(member->activity.spins, 0, sizeof member->activity.spins);
        return 0;
    }
    follow(member, false, system_share);
    return follow(member, true, system_share);
}

void spin_divide(const struct member *member, bool of_main, double busy, double system_share,
                 float shares[STATES])
{
    static const enum state states[] = {
        [LIBRARY_MPI] = STATE_MPI, [LIBRARY_OPENMP] = STATE_OPENMP, [LIBRARY_GPU] = STATE_GPU};
    const struct member_spin *spin = &member->activity.spins[of_main];
    double kernel = busy * system_share, user = busy - kernel, returns = 0;
    double own_user = user, own_kernel = kernel;

    for (int i = 0; i < LIBRARY_SYSTEM; i++)
        returns += spin->returns[i];
    for (int i = LIBRARY_MPI; i < LIBRARY_SYSTEM && !spin->is_blind; i++) {
        double polling = returns > 0 ? kernel * spin->returns[i] /
                                           larger(returns, spin->kernel / KERNEL_PER_RETURN)
                                     : 0;

        shares[states[i]] += (float)(user * spin->shares[i] + polling);
        own_user -= user * spin->shares[i];
        own_kernel -= polling;
    }
    shares[spin->is_blind ? STATE_UNSAMPLED : STATE_COMPUTING] += (float)larger(own_user, 0);
    shares[STATE_KERNEL] += (float)larger(own_kernel, 0);
}
