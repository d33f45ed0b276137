#include "activity/spin.h"

#include <errno.h>
#include <sys/ioctl.h>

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
    double period;
    double seconds[LIBRARY_SYSTEM], returns[LIBRARY_SYSTEM], kernel;
    bool is_dear; /* a thread that may spin switches too often to be sampled */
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
        if (tally->member->activity.system_share > 0.02 &&
            libraries_follows_call(libraries, tally->member->process.pid, sample->address))
            tally->returns[library] += tally->period;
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

    thread->activity.period = 1.0 / rate;
    return ring_open(&thread->activity.samples, event, thread->id, -1);
}

/* The ring must hold the samples of a whole interval. One that a line of output has cut short says
 * nothing of the next. */
static void fit_period(struct thread_activity *activity, int rate, double seconds)
{
    double period = larger(1.0 / rate, 1.25 * seconds * sizeof(struct sample) / RING_BYTES);

    if (period < 1.1 * activity->period && (period > activity->period / 4 || seconds < 1))
        return;
    activity->period = period;
    ioctl(activity->samples.descriptor, PERF_EVENT_IOC_PERIOD,
          &(uint64_t){(uint64_t)(period * NANOS)});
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

    if (activity->samples.page) {
        tally->period = activity->period;
        tally->kernel += run * tally->member->activity.system_share;
        ring_drain(&activity->samples, take_sample, tally);
        fit_period(activity, rate, seconds);
    }
    if (seconds > 0 && (!is_cheap || *room <= 0 || (!is_ready && rate != MAIN_RATE)))
        ring_close(&activity->samples);
    else if (seconds > 0 && !activity->samples.page && !open_samples(thread, rate))
        return errno == ESRCH ? 0 : errno;
    *room -= activity->samples.page != NULL;
    tally->is_dear |= seconds > 0 && is_ready && !is_cheap;
    return 0;
}

static void remember_returns(struct member_spin *spin, const struct tally *tally, double user)
{
    double left = pow(return_memory, user + tally->kernel);

    spin->kernel = left * spin->kernel + tally->kernel;
    spin->user = left * spin->user + user;
    spin->mpi = left * spin->mpi + tally->seconds[LIBRARY_MPI];
    for (int i = 0; i < LIBRARY_SYSTEM; i++)
        spin->returns[i] = left * spin->returns[i] + tally->returns[i];
}

/* Follows the main thread, or the others. */
static int follow(struct member *member, bool of_main)
{
    struct threads *threads = &member->threads;
    struct member_spin *spin = &member->activity.spins[of_main];
    int rate = of_main ? MAIN_RATE : OTHERS_RATE, room = MOST_OTHERS, error = 0;
    struct tally tally = {.member = member};
    double all = 0;

    for (size_t i = !of_main; i <= (of_main ? 0 : threads->count) && !error; i++)
        error = follow_thread(&tally, threads_at(threads, i), rate, &room);
    spin->is_blind = (tally.is_dear || error) && room == MOST_OTHERS;
    for (int i = 0; i < LIBRARY_SYSTEM; i++)
        all += tally.seconds[i];
    for (int i = LIBRARY_MPI; i < LIBRARY_SYSTEM && all > 0; i++)
        spin->shares[i] = tally.seconds[i] / all;
    remember_returns(spin, &tally, all);
    return error;
}

int spin_update(struct member *member)
{
    if (!may_spin(member)) {
        /* It may have called exec. */
        ring_close(&member->threads.main.activity.samples);
        memset(member->activity.spins, 0, sizeof member->activity.spins);
        return 0;
    }
    int error = follow(member, true), others_error = follow(member, false);

    return error ? error : others_error;
}

/* Long system calls, such as those that copy a large message, are seldom caught returning. They are
 * MPI's if nothing else explains them: the program's own calls, I/O, or faults in its own code. */
static bool is_kernel_of_mpi(const struct member *member, const struct member_spin *spin)
{
    return spin->returns[LIBRARY_OWN] + spin->returns[LIBRARY_GPU] <
               spin->kernel / KERNEL_PER_RETURN / 10 &&
           !member->activity.has_io && spin->shares[LIBRARY_MPI] > 0 &&
           spin->mpi >= (member->activity.has_faults ? 0.95 : 0.02) * spin->user;
}

void spin_divide(const struct member *member, bool of_main, double busy, float shares[STATES])
{
    static const enum state states[] = {
        [LIBRARY_MPI] = STATE_MPI, [LIBRARY_OPENMP] = STATE_OPENMP, [LIBRARY_GPU] = STATE_GPU};
    const struct member_spin *spin = &member->activity.spins[of_main];
    double kernel = busy * member->activity.system_share, user = busy - kernel, returns = 0;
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
    if (of_main && !spin->is_blind && is_kernel_of_mpi(member, spin)) {
        shares[STATE_MPI] += (float)larger(own_kernel, 0);
        own_kernel = 0;
    }
    shares[spin->is_blind ? STATE_UNSAMPLED : STATE_COMPUTING] += (float)larger(own_user, 0);
    shares[STATE_KERNEL] += (float)larger(own_kernel, 0);
}
