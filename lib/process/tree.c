#include "process/tree.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"

/* Twice what Linux allows; few pages of a set are ever touched. */
constexpr int MOST_PIDS = 1 << 23;

static const enum value counters[] = {VALUE_CPU,   VALUE_MINOR_FAULTS, VALUE_MAJOR_FAULTS,
                                      VALUE_READ,  VALUE_WRITTEN,      VALUE_RCHAR,
                                      VALUE_WCHAR, VALUE_VOLUNTARY,    VALUE_FORCED};
static const enum value gauges[] = {VALUE_RSS, VALUE_VIRTUAL, VALUE_STACK, VALUE_THREADS,
                                    VALUE_BLOCKED};

static bool is_in(const uint8_t *set, pid_t pid)
{
    return pid > 0 && pid < MOST_PIDS && set[pid / 8] >> pid % 8 & 1;
}

bool tree_has(const struct tree *tree, pid_t pid)
{
    return is_in(tree->present, pid);
}

static void toggle(uint8_t *set, pid_t pid)
{
    set[pid / 8] ^= (uint8_t)(1 << pid % 8);
}

static bool kernel_lists_children(void)
{
    return proc_fields(proc_own_file("children", NULL), &(struct proc_field){0});
}

bool tree_open(struct tree *tree, const struct reaper *reaper)
{
    *tree = (struct tree){
        .total = {.key = "all", .name = "all", .born = clock_steady()},
        .end = &tree->members,
        .reaper = reaper,
        .scans = !kernel_lists_children(),
        .present = calloc(2, MOST_PIDS / 8),
    };
    values_clear(tree->total.values);
    values_clear(tree->reaped);
    values_clear(tree->departed);
    tree->used = tree->present ? tree->present + MOST_PIDS / 8 : NULL;
    return tree->present;
}

static void free_member(struct member *member)
{
    process_close(&member->process);
    threads_close(&member->threads);
    libraries_close(&member->libraries);
    free(member);
}

void tree_close(struct tree *tree)
{
    for (struct member *member; (member = tree->members); free_member(member))
        tree->members = member->next;
    for (size_t i = 0; i < tree->unwaited_count; i++)
        unwaited_free(tree->unwaited[i]);
    free(tree->unwaited);
    threads_close(&tree->reapers_threads);
    free(tree->present);
}

static bool read_member(struct member *member)
{
    struct process *process = &member->process;

    member->memory_before = process->memory;
    member->faults_before = larger(process->row.values[VALUE_MINOR_FAULTS], 0);
    member->peak_before = larger(process->row.values[VALUE_PEAK], 0);
    member->reaped_before = larger(process->reaped[VALUE_MINOR_FAULTS], 0);
    if (!process_read(process))
        return false;
    member->discards_children |= process->ignores_children;
    threads_update(&member->threads, process);
    memcpy(member->row.values, process->row.values, sizeof member->row.values);
    memcpy(member->row.name, process->row.name, sizeof member->row.name);
    member->row.values[VALUE_VOLUNTARY] += member->threads.voluntary;
    member->row.values[VALUE_FORCED] += member->threads.forced;
    member->row.values[VALUE_BLOCKED] += member->threads.blocked;
    return true;
}

static struct member *find_parent(const struct tree *tree, const struct member *member)
{
    struct member *parent = tree->members;

    while (parent && parent->process.pid != member->process.parent)
        parent = parent->next;
    return parent;
}

static void link_to_parent(const struct tree *tree, struct member *member)
{
    struct member *parent = find_parent(tree, member);
    member->origin = member->process.is_fork ? parent : NULL;
    if (parent && parent->unwaited && unwaited_covers(parent->unwaited, &member->process))
        member->unwaited = parent->unwaited;
    /* An orphan may be of any owner of a count, and must not be counted twice. */
    for (size_t i = 0; !parent && i < tree->unwaited_count; i++)
        if (unwaited_covers(tree->unwaited[i], &member->process))
            member->unwaited = tree->unwaited[i];
    member->is_ignored = parent && parent->discards_children;
}

/* The first fork of a member that has gone takes its place for the others. */
static void unlink_forks(const struct member *gone)
{
    struct member *heir = NULL;

    for (struct member *member = gone->next; member; member = member->next) {
        if (member->origin != gone)
            continue;
        member->origin = heir ? heir : gone->origin;
        if (!member->origin)
            member->sharing.measured = 0;
        heir = heir ? heir : member;
    }
}

void tree_add(struct tree *tree, pid_t pid)
{
    if (pid >= MOST_PIDS || is_in(tree->present, pid) || pid == getpid())
        return;
    struct member *member = calloc(1, sizeof *member);

    if (!member)
        return;
    process_open(&member->process, pid);
    member->doubtful_reaped = NAN;
    row_set_key(&member->row, pid, is_in(tree->used, pid) ? 2 + tree->reuses++ : 1);
    if (!read_member(member)) {
        free_member(member);
        return;
    }
    member->row.born = member->process.row.born;
    link_to_parent(tree, member);
    if (!is_in(tree->used, pid))
        toggle(tree->used, pid);
    toggle(tree->present, pid);
    *tree->end = member;
    tree->end = &member->next;
}

/* Whether the CPU time that it has at its end is in a count of unwaited children. */
static bool is_counted(const struct member *member)
{
    return member->unwaited && unwaited_covers(member->unwaited, &member->process);
}

/* /proc does not show SA_NOCLDWAIT. It shows that a child has gone, and that its living parent has
 * got none of its faults. The parent is read first, so that is sure only one sample later. */
static void suspect_parent(const struct tree *tree, const struct member *gone)
{
    struct member *parent = find_parent(tree, gone);

    if (parent && gone->row.values[VALUE_MINOR_FAULTS] > 0)
        parent->doubtful_reaped = parent->reaped_before;
}

static void judge_parent(struct tree *tree, struct member *member)
{
    const struct process *process = &member->process;

    if (!member->discards_children && !process->ended &&
        process->reaped[VALUE_MINOR_FAULTS] == member->doubtful_reaped) {
        member->discards_children = true;
        tree->unseen_seconds += (double)(process->read_at - process->row.born) / NANOS / 2;
    }
    member->doubtful_reaped = NAN;
}

/* Returns whether all are still there. */
static bool read_members(struct tree *tree)
{
    bool all = true;

    tree->end = &tree->members;
    for (struct member *member; (member = *tree->end);) {
        if (read_member(member)) {
            judge_parent(tree, member);
            tree->end = &member->next;
            continue;
        }
        if (is_counted(member))
            member->row.values[VALUE_CPU] = 0;
        else
            tree->uncounted += member->is_ignored;
        suspect_parent(tree, member);
        unlink_forks(member);
        for (const enum value *i = counters; i < counters + COUNT(counters); i++)
            tree->departed[*i] = number_sum(tree->departed[*i], member->row.values[*i]);
        toggle(tree->present, member->process.pid);
        *tree->end = member->next;
        free_member(member);
        all = false;
    }
    return all;
}

static void add_child(pid_t pid, void *tree)
{
    tree_add(tree, pid);
}

static void add_reapers_child(pid_t pid, void *context)
{
    struct tree *tree = context;

    if (!is_in(tree->present, pid) && reaper_owns(tree->reaper, pid))
        tree_add(tree, pid);
}

static void add_if_related(pid_t pid, void *context)
{
    struct tree *tree = context;
    pid_t parent = is_in(tree->present, pid) ? -1 : process_parent(pid);

    if (is_in(tree->present, parent))
        tree_add(tree, pid);
    else if (tree->reaper && parent == reaper_pid(tree->reaper))
        add_reapers_child(pid, tree);
}

static void find_new_members(struct tree *tree)
{
    if (tree->scans) {
        proc_each_entry((struct proc_file){"", .folder = "/proc"}, add_if_related, tree);
        return;
    }
    if (tree->reaper)
        threads_each_child(&tree->reapers_threads, reaper_pid(tree->reaper), add_reapers_child,
                           tree);
    for (struct member *member = tree->members; member; member = member->next)
        threads_each_child(&member->threads, member->process.pid, add_child, tree);
}

static void start_counting(struct tree *tree, struct member *member)
{
    struct unwaited **more =
        reallocarray(tree->unwaited, tree->unwaited_count + 1, sizeof(struct unwaited *));

    tree->unwaited = more ? more : tree->unwaited;
    if (more &&
        (member->unwaited = unwaited_new(&member->process, larger(tree->reaped[VALUE_CPU], 0))))
        tree->unwaited[tree->unwaited_count++] = member->unwaited;
    else
        member->cannot_be_counted = true;
}

/* Returns the CPU time of children that have ended, and that their parents did not wait for. The
 * counters must have been read before the members. */
static double count_unwaited(struct tree *tree)
{
    double seconds = 0;

    tree->has_uncounted = false;
    for (struct member *member = tree->members; member; member = member->next) {
        if (member->unwaited)
            unwaited_note_living(member->unwaited, &member->process);
        else if (member->discards_children && tree->counts_unwaited && !member->cannot_be_counted)
            start_counting(tree, member);
        tree->has_uncounted |= member->is_ignored && !is_counted(member);
    }
    for (size_t i = 0; i < tree->unwaited_count; i++)
        seconds += unwaited_settle(tree->unwaited[i], larger(tree->reaped[VALUE_CPU], 0));
    return seconds;
}

/* The total is the members' own usage plus that of departed processes. For the latter there are two
 * figures, and each can only be too low:
 *
 * - their last readings, which lack their last moments, and processes that were never seen;
 * - what wait() has added to their parents or the reaper. Ancestors are read first, so a process
 *   that is reaped in mid-sample may be missed, but is not counted twice.
 *
 * The larger one counts. If no member left during the sample (`is_stable`), what the second lacks
 * went to init or to a parent that ignores SIGCHLD. That is `lost`, and is added from then on. */
static void add_up_counter(struct tree *tree, enum value counter, bool is_stable, double unwaited)
{
    bool is_io = counter >= VALUE_READ && counter <= VALUE_WCHAR;
    double own = NAN, reaped = tree->reaped[counter], rounding = 0;

    for (const struct member *member = tree->members; member; member = member->next) {
        const struct process *process = &member->process;

        own = number_sum(own, member->row.values[counter]);
        /* What such a member has waited for goes with it into the count. */
        if (counter == VALUE_CPU && is_counted(member))
            own += process->reaped[counter];
        else
            reaped = number_sum(reaped, process->reaped[counter]);
        if (counter == VALUE_CPU && process->reaped[VALUE_MINOR_FAULTS] > 0)
            rounding += 2 * process_tick();
        /* /proc lacks the switches of reaped children; the reaper's rusage has them later. */
        is_stable &= is_io ? process->io_read : !isnan(process->reaped[counter]);
    }
    double *departed = &tree->departed[counter], *lost = &tree->lost[counter];

    if (is_stable)
        *lost = larger(*lost, *departed - reaped - rounding);
    *departed = larger(*departed, reaped + *lost);
    tree->total.values[counter] =
        larger(tree->total.values[counter], number_sum(own, *departed) + unwaited);
}

static void add_up_gauges(struct tree *tree)
{
    double *total = tree->total.values;

    tree->living = 0;
    for (size_t i = 0; i < COUNT(gauges); i++)
        total[gauges[i]] = NAN;
    for (const struct member *member = tree->members; member; member = member->next) {
        if (member->process.ended)
            continue;
        tree->living++;
        for (size_t i = 0; i < COUNT(gauges); i++)
            total[gauges[i]] = number_sum(total[gauges[i]], member->row.values[gauges[i]]);
        total[VALUE_PEAK] = larger(total[VALUE_PEAK], member->row.values[VALUE_PEAK]);
    }
    total[VALUE_PEAK] =
        larger(total[VALUE_PEAK], larger(total[VALUE_RSS], tree->reaped[VALUE_PEAK]));
}

void tree_sample(struct tree *tree)
{
    bool is_stable = !tree->reaper || reaper_read(tree->reaper, tree->reaped);

    for (size_t i = 0; i < tree->unwaited_count; i++)
        unwaited_read(tree->unwaited[i]);
    is_stable &= read_members(tree);
    find_new_members(tree);
    double unwaited = count_unwaited(tree);

    for (size_t i = 0; i < COUNT(counters); i++)
        add_up_counter(tree, counters[i], is_stable, counters[i] == VALUE_CPU ? unwaited : 0);
    add_up_gauges(tree);
}

bool tree_gains_fork(struct tree *tree, double least)
{
    struct member **end = tree->end;

    find_new_members(tree);
    for (const struct member *member = *end; member; member = member->next)
        if (member->process.is_fork && member->process.memory.anonymous > least)
            return true;
    return false;
}
