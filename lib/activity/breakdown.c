#include "activity/breakdown.h"

#include "activity/spin.h"
#include "activity/thread_states.h"

static const double share_of_busiest = 0.25;

/* The least work by which a thread counts at all, and by which it ends the turn of others. */
static const double least_work = 0.01, least_new_work = 0.05;

/* A shell or make that works less than this between its children is not what the job does. */
static const double least_work_of_parent = 0.1;

/* Nor is one that waits for a child and has used fewer CPU seconds than this in its life. */
static const double least_cpu_of_parent = 0.1;

/* How long the job waits for each second on a core is judged over about the last so many seconds,
 * if its threads were seen to run for at least so many. */
static const double recent_seconds = 2, least_recent_run = 0.02;

static const double listing_share = 0.0002; /* of a core */

/* So many threads are probed at a time, of those that wait for at least this share. */
constexpr int MOST_PROBED = 4;
static const double least_waiting = 0.03;

/* Fewer faults, or bytes of I/O, for each second in the kernel do not explain that second. */
static const double few_faults = 500, few_bytes = 1e7;

/* The kernel counts user and system time in ticks. An interval with no tick keeps the old share. */
static void update_system_share(struct member *member)
{
    struct member_activity *activity = &member->activity;
    const struct process *process = &member->process;
    double system = process->ticks.system - activity->ticks.system;
    double all = system + process->ticks.user - activity->ticks.user;

    double faults =
        process->row.values[VALUE_MINOR_FAULTS] + process->row.values[VALUE_MAJOR_FAULTS];
    double bytes = process->row.values[VALUE_RCHAR] + process->row.values[VALUE_WCHAR];

    activity->has_faults = !(faults - activity->faults < few_faults * system);
    activity->has_io = !(bytes - activity->bytes < few_bytes * system);
    activity->faults = faults;
    activity->bytes = bytes;
    activity->system_share = all > 0 ? system / all : activity->system_share;
}

/* Returns the member's CPU seconds in the interval. */
static double measure_member(struct breakdown *breakdown, struct member *member, bool may_list)
{
    struct member_activity *activity = &member->activity;
    const struct process *process = &member->process;
    double cpu = process->row.values[VALUE_CPU] - activity->cpu;
    bool is_busy = cpu * NANOS > least_work * (double)(process->read_at - breakdown->last);

    update_system_share(member);
    /* Most processes end before their libraries can matter. */
    if (is_busy && activity->cpu > 0 && may_list) {
        int64_t before = clock_used();

        if (libraries_update(&member->libraries, process))
            budget_charge(&breakdown->listings, clock_used() - before);
    }
    int refusal = process->ended ? 0 : spin_update(member);

    breakdown->refusal = refusal ? refusal : breakdown->refusal;
    thread_states_measure(member, breakdown->last);
    breakdown->reaped += larger(process->reaped[VALUE_CPU] - activity->reaped, 0);
    breakdown->reaped_system += process->ticks.reaped_system - activity->ticks.reaped_system;
    activity->reaped = larger(process->reaped[VALUE_CPU], 0);
    activity->cpu = process->row.values[VALUE_CPU];
    activity->ticks = process->ticks;
    return cpu;
}

static bool is_launcher(const struct thread *thread)
{
    return thread->activity.shares[STATE_CHILD] > 0.5 && thread->times.run < least_cpu_of_parent;
}

static double work_of(const struct thread *thread)
{
    double work = is_launcher(thread) ? 0 : thread_work(thread) * thread->activity.weight;

    return thread->activity.shares[STATE_CHILD] > 0.5 && work < least_work_of_parent ? 0 : work;
}

static double busiest_of(struct member *member)
{
    double most = 0;

    for (size_t i = 0; i <= member->threads.count; i++)
        most = larger(most, work_of(threads_at(&member->threads, i)));
    return most;
}

static void add_thread(struct shares *shares, const struct thread *thread)
{
    for (enum state state = 0; state < STATES; state++)
        shares->states[state] += thread->activity.weight * thread->activity.shares[state];
    shares->threads += thread->activity.weight;
}

static struct shares normalised(struct shares shares)
{
    double sum = 0;

    for (enum state state = 0; state < STATES; state++)
        sum += shares.states[state];
    for (enum state state = 0; state < STATES; state++)
        shares.states[state] /= sum;
    return shares;
}

/* Adds the cores that a member has used beyond what its threads show: those may have ended, or not
 * have had their turn. */
static void add_unread_threads(struct shares *shares, struct member *member, double cores)
{
    float states[STATES] = {0};

    for (size_t i = 0; i <= member->threads.count; i++) {
        const struct thread_activity *activity = &threads_at(&member->threads, i)->activity;

        for (enum state state = 0; state < STATE_CORE; state++)
            cores -= activity->weight * activity->shares[state];
    }
    if (cores < least_work_of_parent)
        return;
    spin_divide(member, false, cores, states);
    for (enum state state = 0; state < STATE_CORE; state++)
        shares->states[state] += states[state];
    shares->threads += cores;
}

/* The kernel does not tell how long a process that has ended waited for a core. Returns how long
 * those that samples saw have lately waited for each second on one, or 0 if that is not known. */
static double update_core_wait(struct breakdown *breakdown, const struct tree *tree, double seconds)
{
    double kept = recent_seconds / (recent_seconds + seconds);

    breakdown->recent_run *= kept;
    breakdown->recent_delay *= kept;
    for (const struct member *member = tree->members; member; member = member->next) {
        const struct thread_activity *main = &member->threads.main.activity;

        for (enum state state = 0; state < STATE_CORE; state++)
            breakdown->recent_run += seconds * main->weight * main->shares[state];
        breakdown->recent_delay += seconds * main->weight * main->shares[STATE_CORE];
    }
    return breakdown->recent_run >= least_recent_run
               ? breakdown->recent_delay / breakdown->recent_run
               : 0;
}

/* One that has not run at all is still where it was seen. */
static bool needs_probes(const struct thread *thread)
{
    const struct thread_activity *activity = &thread->activity;

    return activity->counts && activity->waiting >= least_waiting && activity->waiting < 1;
}

static bool is_rank(const struct member *member)
{
    return libraries_have(&member->libraries, LIBRARY_MPI) && !member->process.is_fork;
}

static bool any_counts(struct tree *tree)
{
    for (struct member *member = tree->members; member; member = member->next)
        for (size_t i = 0; i <= member->threads.count && !member->process.ended; i++)
            if (threads_at(&member->threads, i)->activity.counts)
                return true;
    return false;
}

/* Chooses the threads that count, and adds them. */
static void add_working(struct breakdown *breakdown, struct tree *tree, double busiest)
{
    bool chooses = busiest >= (any_counts(tree) ? least_new_work : least_work);

    breakdown->wants_probes = false;
    for (struct member *member = tree->members; member; member = member->next) {
        for (size_t i = 0; i <= member->threads.count; i++) {
            struct thread *thread = threads_at(&member->threads, i);
            struct thread_activity *activity = &thread->activity;

            if (chooses)
                activity->counts = work_of(thread) >= share_of_busiest * busiest;
            activity->counts &= !is_launcher(thread);
            activity->counts |= !i && is_rank(member);
            activity->counts &= thread->state != 'Z';
            if (activity->counts)
                add_thread(&breakdown->shares, thread);
            breakdown->wants_probes |= needs_probes(thread);
        }
    }
}

/* While brief processes work, a wait for a child, a pipe or an event is mostly a wait for them. So
 * it makes room for their wait for a core. That is an estimate, and displaces nothing else. */
static void add_brief_waits(struct shares *shares, double core_wait)
{
    double *states = shares->states;

    shares->threads -= states[STATE_CHILD] + states[STATE_PIPE] + states[STATE_OTHER];
    states[STATE_CHILD] = states[STATE_PIPE] = states[STATE_OTHER] = 0;
    core_wait = smaller(core_wait, larger(1 - shares->threads, 0));
    states[STATE_CORE] += core_wait;
    shares->threads += core_wait;
}

static void fill_gap(struct breakdown *breakdown, const struct tree *tree, bool has_brief)
{
    const struct member *youngest = NULL;
    struct shares *shares = &breakdown->shares;

    for (const struct member *member = tree->members; member; member = member->next)
        youngest = member->process.ended ? youngest : member;
    enum wait wait = youngest ? youngest->threads.main.activity.wait : WAIT_NONE;

    /* One that waits for a child has one that is too young to be seen. */
    wait = wait == WAIT_CHILD ? WAIT_NONE : wait;
    enum state state = wait_kinds[wait ? wait : breakdown->gap].state;

    state = has_brief && state == STATE_PIPE ? STATE_OTHER : state;
    shares->states[state] += larger(1 - shares->threads, 0);
    breakdown->gap = wait;
}

/* When the job has ended, only its CPU time is known of the last interval. What it ran and what it
 * waited for are taken to be as in the one before, if that tells. */
static void carry_on(struct shares *shares, const struct shares *before, double cores)
{
    double running = 0, share = smaller(cores / larger(before->threads, 1), 1);

    for (enum state state = 0; state < STATE_CORE; state++)
        running += before->states[state];
    for (enum state state = 0; state < STATES; state++) {
        double part = state < STATE_CORE ? running : 1 - running;

        if (part >= 0.1)
            shares->states[state] =
                before->states[state] / part * (state < STATE_CORE ? share : 1 - share);
        else if (state < STATE_CORE)
            shares->states[state] *= cores > 0 ? share / cores : 0;
        else
            shares->states[state] = state == STATE_OTHER ? 1 - share : 0;
    }
}

void breakdown_update(struct breakdown *breakdown, struct tree *tree)
{
    struct shares *shares = &breakdown->shares, before = *shares;
    int64_t now = clock_steady();
    double seconds = (double)(now - breakdown->last) / NANOS;
    double unseen = larger(tree->total.values[VALUE_CPU] - breakdown->cpu, 0) / seconds;

    *shares = (struct shares){0};
    breakdown->listings.share = listing_share;
    breakdown->reaped /= 2;
    breakdown->reaped_system /= 2;
    bool may_list = budget_allows(&breakdown->listings);
    double busiest = 0;

    for (struct member *member = tree->members; member; member = member->next) {
        double cores = measure_member(breakdown, member, may_list) / seconds;

        add_unread_threads(shares, member, cores);
        busiest = larger(busiest, busiest_of(member));
        unseen -= cores;
    }
    /* The CPU time that no member accounts for is that of processes that have ended. */
    unseen = larger(unseen, 0);
    double kernel = breakdown->reaped > 0
                        ? unseen * smaller(breakdown->reaped_system / breakdown->reaped, 1)
                        : 0;

    shares->states[STATE_COMPUTING] += unseen - kernel;
    shares->states[STATE_KERNEL] += kernel;
    shares->threads += unseen;
    double core_wait = unseen * update_core_wait(breakdown, tree, seconds);
    bool has_brief =
        tree->living && unseen + core_wait >= larger(share_of_busiest * busiest, least_new_work);

    add_working(breakdown, tree, larger(busiest, smaller(shares->threads + core_wait, 1)));
    if (has_brief)
        add_brief_waits(shares, core_wait);
    if (tree->living)
        fill_gap(breakdown, tree, has_brief);
    else
        carry_on(shares, &before, shares->threads);
    *shares = normalised(*shares);
    breakdown->cpu = larger(tree->total.values[VALUE_CPU], 0);
    breakdown->last = now;
}

void breakdown_probe(struct breakdown *breakdown, struct tree *tree)
{
    int left = breakdown->wants_probes ? MOST_PROBED : 0;

    for (struct member *member = tree->members; member && left; member = member->next) {
        for (size_t i = 0; i <= member->threads.count && left; i++) {
            struct thread *thread = threads_at(&member->threads, i);

            if (needs_probes(thread)) {
                thread_states_probe(member, thread);
                left--;
            }
        }
    }
}

struct shares breakdown_of_member(struct member *member)
{
    double least = larger(share_of_busiest * busiest_of(member), least_new_work);
    struct shares shares = {0};

    for (size_t i = 0; i <= member->threads.count; i++)
        if (!i || work_of(threads_at(&member->threads, i)) >= least)
            add_thread(&shares, threads_at(&member->threads, i));
    return normalised(shares);
}
