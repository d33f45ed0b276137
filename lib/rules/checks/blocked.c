#include "rules/rules.h"

/* Seconds: for which a job that has ended must have been stuck, and that it may have taken to end
 * after that, beside an interval. */
constexpr int LEAST_SECONDS = 5;
constexpr int ENDING_SECONDS = 5;

/* The waits that say why a job stands still, the most telling first. From WAIT_LOCK on they may as
 * well be for a process that only sleeps. */
static const enum wait causes[] = {WAIT_STOPPED,    WAIT_DISK,      WAIT_FILE_LOCK,
                                   WAIT_PIPE_WRITE, WAIT_NETWORK,   WAIT_LOCK,
                                   WAIT_TERMINAL,   WAIT_PIPE_READ, WAIT_OTHER};

/* An event loop that only waits for a timer looks like one that is stuck, until it goes on. The
 * statuses from timeout(1)'s on are mostly of jobs that were ended. */
static bool has_ended_by_itself(const struct run *run)
{
    return facts_number(run->facts, "status") < 124;
}

static bool lasts_to_the_end(const struct run *run, struct period period)
{
    return period_seconds((struct period){period.end, run->period.end}) <=
           ENDING_SECONDS + run->interval_seconds;
}

/* A job that still runs may yet go on, and so may one that was watched for a while with --pid. */
static bool is_long_enough(const struct findings *findings, const struct run *run, double seconds)
{
    bool may_go_on = facts_is(run->facts, "state", "running") ||
                     (facts_text(run->facts, "attached") && seconds < 0.9 * run_seconds(run));

    return seconds >= (may_go_on ? findings->stall_seconds : LEAST_SECONDS);
}

static const struct waiter *waiter_with_pid(const struct standstill *standstill, long pid)
{
    FOR_EACH (waiter, standstill->waiters, standstill->count)
        if (waiter->pid == pid)
            return waiter;
    return NULL;
}

/* The youngest process with a wait, or NULL. */
static const struct waiter *waiter_in(const struct standstill *standstill, enum wait wait)
{
    const struct waiter *found = NULL;

    FOR_EACH (waiter, standstill->waiters, standstill->count)
        found = waiter->wait == wait ? waiter : found;
    return found;
}

/* Whether those that a process waits for wait for it in turn. */
static bool is_deadlocked(const struct standstill *standstill, const struct waiter *first)
{
    const struct waiter *waiter = first;

    for (size_t i = 0; i < standstill->count; i++)
        if (!(waiter = waiter_with_pid(standstill, waiter->peer)) || waiter == first)
            break;
    return waiter == first && first->peer;
}

static const struct waiter *find_cause(const struct standstill *standstill)
{
    bool has_sleeper = waiter_in(standstill, WAIT_SLEEP);

    FOR_EACH (waiter, standstill->waiters, standstill->count)
        if (waiter->wait != WAIT_CHILD && is_deadlocked(standstill, waiter))
            return waiter;
    for (size_t i = 0; i < COUNT(causes) && !(has_sleeper && causes[i] == WAIT_LOCK); i++)
        if (waiter_in(standstill, causes[i]))
            return waiter_in(standstill, causes[i]);
    return NULL;
}

/* Returns a new string. */
static char *describe_wait(const struct standstill *standstill, const struct waiter *waiter)
{
    const struct waiter *peer = waiter_with_pid(standstill, waiter->peer);
    char *text = memory_format("%s (pid %ld)", waiter->name, waiter->pid);

    if (standstill->rank)
        memory_append(&text, " ", "of rank %s", standstill->rank);
    memory_append(&text, " ", "%s", wait_kinds[waiter->wait].words);
    if (!peer)
        return text;
    memory_append(&text, ". ", "At its other end, %s (pid %ld) ", peer->name, peer->pid);
    if (peer->wait == WAIT_CHILD && peer->peer == waiter->pid)
        memory_append(&text, "", "waited for it to end");
    else
        memory_append(&text, "", "%s", wait_kinds[peer->wait].words);
    if (is_deadlocked(standstill, waiter))
        memory_append(&text, ": ", "a deadlock");
    return text;
}

static bool is_idle_during(const struct run *run, struct period period)
{
    double working = 0;

    for (struct slice slice = slice_start(&run->grid, period, 0); slice_next(&slice);)
        working += is_at_work(run, slice.bin) ? slice.seconds : 0;
    return working < period_seconds(period) / 4;
}

/* If the job went on, only a deadlock, or a wait for a file lock or a disk, is reported. */
static bool check_standstill(struct findings *findings, const struct run *run,
                             const struct standstill *standstill)
{
    const struct waiter *cause = find_cause(standstill);
    struct period period = period_within(standstill->period, run->period);
    bool is_last = lasts_to_the_end(run, period) && !has_ended_well(run);

    if (!cause || !is_idle_during(run, period) ||
        (cause->wait == WAIT_OTHER && has_ended_by_itself(run)))
        return false;
    period.end = is_last ? run->period.end : period.end;
    double seconds = period_seconds(period);
    bool is_deadlock = is_deadlocked(standstill, cause);
    bool is_telling = is_deadlock || cause->wait == WAIT_FILE_LOCK || cause->wait == WAIT_DISK;

    if (!(is_last && is_long_enough(findings, run, seconds)) &&
        !(is_telling && episode_matters(run, seconds)))
        return false;
    AUTO_FREE char *wait = describe_wait(standstill, cause);
    struct finding *finding =
        findings_add(findings, run, &(struct episode){.longest = period}, seconds,
                     "The job stood still for %s%s: %s", is_last ? "the last " : "",
                     humanize_seconds(seconds).text, wait);

    finding_add_key(finding, "rank", standstill->rank);
    if (is_deadlock)
        finding->advice = "Read what a child writes to a pipe before waiting for it to end, as "
                          "Python's communicate() does.";
    return true;
}

static bool spins(const struct rank *rank)
{
    const double *in = rank->idle_times.in;

    return in[STATE_MPI] >= 0.25 * (times_total(&rank->idle_times) - in[STATE_CORE]) &&
           in[STATE_MPI] > 50 * in[STATE_COMPUTING];
}

static bool check_ranks(struct findings *findings, const struct run *run)
{
    const struct activity *activity = &run->activity;
    const struct rank *absent = NULL;
    struct period period = run->period;
    size_t spinning = 0;

    FOR_EACH (rank, activity->ranks, activity->rank_count) {
        period = period_within(period, rank->idle);
        spinning += spins(rank);
        absent = spins(rank) ? absent : rank;
    }
    if (!spinning || has_ended_well(run) || !lasts_to_the_end(run, period) ||
        !is_long_enough(findings, run, period_seconds(period)))
        return false;
    double seconds = period_seconds(period);
    AUTO_FREE char *text =
        absent ? memory_format("%zu of %zu ranks", spinning, activity->rank_count)
               : memory_format(spinning == 2 ? "Both ranks" : "All %zu ranks", spinning);

    memory_append(&text, " ", "spun in MPI for the last %s, with no output",
                  humanize_seconds(seconds).text);
    if (absent) {
        enum state order[STATES];

        times_rank_states(&absent->idle_times, order);
        memory_append(&text, ", ", "while rank %s was %s", absent->name,
                      state_kinds[order[0]].words);
    }
    findings_add(findings, run, &(struct episode){.longest = period}, seconds, "%s", text)->advice =
        "Look for a receive that nothing is sent to, or a collective call that some rank leaves out.";
    finding_add_key(findings_last(findings), "rank", absent ? absent->name : NULL);
    return true;
}

static void check(struct findings *findings, const struct run *run)
{
    const struct activity *activity = &run->activity;

    if (run_find_client(run) || check_ranks(findings, run))
        return;
    for (size_t i = activity->standstill_count; i-- > 0;)
        if (check_standstill(findings, run, &activity->standstills[i]))
            return;
}

const struct rule blocked_rule = {
    "blocked", OF_JOB, check,
    .advice = "See where it waits with gdb or py-spy dump, and what should have woken it."};
