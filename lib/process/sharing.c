#include "process/sharing.h"

#include <unistd.h>

static const double core_share = 0.001;

/* A change of less than both is not worth a measurement. */
static const double least_change = 8 * MEBIBYTE, least_share = 0.04;

/* A process with less than this changes no share that matters. */
static const double least_shared = MEBIBYTE;

/* Nanoseconds that the kernel takes for a byte in small pages. A measurement that would take longer
 * than this is saved up for, and not made ahead. */
static const double cost_of_byte = 0.005, longest_ahead = 0.5 * NANOS;

/* Of all members together. */
struct sums {
    double forks; /* their sizes */
    double shmem, largest_shmem;
    bool has_orphaned_fork; /* which may share with anyone */
};

static double size_of(const struct member *member)
{
    return member->process.memory.anonymous;
}

/* Between vfork and exec, the parent sleeps in state D and both show the same pages. */
static bool is_vfork(const struct member *member)
{
    return member->origin && member->origin->process.state == 'D' &&
           member->origin->row.values[VALUE_VIRTUAL] == member->row.values[VALUE_VIRTUAL];
}

/* A write to an inherited page is a fault that copies it. Other faults that leave the size as it
 * was come of memory that is freed and allocated again. */
static double rewritten_lately(const struct member *member, double size_before)
{
    double faults = member->row.values[VALUE_MINOR_FAULTS] - member->faults_before;

    return larger(faults * getpagesize() - larger(size_of(member) - size_before, 0), 0);
}

static void note_changes(struct sharing *sharing, struct member *member)
{
    struct member_sharing *own = &member->sharing;
    const struct member *origin = member->origin;
    double size_before = member->memory_before.anonymous;

    if (!own->is_known && origin) {
        size_before =
            smaller(size_of(member), larger(size_of(origin), origin->memory_before.anonymous));
        own->measured = size_before;
    } else if (!own->is_known && member->process.is_fork) {
        sharing->unchecked += size_of(member);
    }
    double rewritten = rewritten_lately(member, size_before);

    own->is_known = true;
    own->rewritten += rewritten;
    if (member->process.is_fork || own->has_forks)
        sharing->unchecked += rewritten + larger(size_before - size_of(member), 0);
}

/* A fork cannot have inherited more than it has, or than its elders still have. */
static double most_inherited(const struct member *member)
{
    if (!member->process.is_fork)
        return 0;
    return smaller(size_of(member), member->origin ? member->origin->sharing.largest : NAN);
}

/* What a fork has copied since it was measured. Faults count as far as the last two periods agree
 * that they were copies, and no further than to three times what it had of its own then. */
static double copied_since(const struct sharing *sharing, const struct member *member)
{
    const struct member_sharing *own = &member->sharing;

    if (!own->is_measured)
        return smaller(own->rewritten, sharing->typical);
    return smaller(own->rewritten * smaller(sharing->yields[0], sharing->yields[1]),
                   2 * larger(size_of(member) - own->measured, 0));
}

static struct sums add_up(struct sharing *sharing, struct tree *tree)
{
    struct sums sums = {0};

    sharing->anonymous = sharing->least = sharing->guessed = sharing->missed = sharing->unseen = 0;
    for (struct member *member = tree->members; member; member = member->next) {
        struct member_sharing *own = &member->sharing;
        double size = size_of(member), measured = smaller(own->measured, most_inherited(member));
        double copied = smaller(copied_since(sharing, member), measured);
        double yield = !sharing->passes ? 1 : own->is_measured ? sharing->yields[0] : 0;

        own->inherited = is_vfork(member) ? size : measured - copied;
        own->largest = size;
        own->has_forks = false;
        if (member->origin && member->process.is_fork) {
            member->origin->sharing.largest = larger(member->origin->sharing.largest, size);
            member->origin->sharing.has_forks = true;
        }
        sharing->anonymous += size - own->inherited;
        sharing->least = larger(sharing->least, size);
        sharing->guessed += own->is_measured ? copied : 0;
        sharing->missed += larger(smaller(yield * own->rewritten, measured) - copied, 0);
        sharing->unseen += smaller(own->rewritten, measured) - copied;
        sums.forks += member->process.is_fork ? size : 0;
        sums.has_orphaned_fork |= member->process.is_fork && !member->origin && size > least_change;
        sums.shmem += member->process.memory.shmem;
        sums.largest_shmem = larger(sums.largest_shmem, member->process.memory.shmem);
    }
    sharing->shmem =
        smaller(sums.shmem,
                sharing->measured_shmem + larger(sums.largest_shmem - sharing->largest_shmem, 0));
    /* PSS divides a page with neighbours too, but the job needs all of it. */
    if (!sharing->has_siblings)
        sharing->shmem = larger(sharing->shmem, sums.largest_shmem);
    return sums;
}

/* Whether it has enough pages that others may have too. */
static bool may_share(const struct member *member)
{
    const struct process_memory *memory =
        isnan(member->row.values[VALUE_RSS]) ? &member->memory_before : &member->process.memory;

    return memory->shmem > least_shared ||
           ((member->process.is_fork || member->sharing.has_forks) &&
            memory->anonymous > least_shared);
}

/* Whether it has ended, called exec or freed much memory since it was read. */
static bool has_changed(const struct process *process)
{
    struct process now;

    process_open(&now, process->pid);
    bool is_same = process_read(&now) && now.is_fork == process->is_fork &&
                   now.memory.anonymous + MEBIBYTE >= 0.9 * process->memory.anonymous;

    process_close(&now);
    return !is_same;
}

/* A share is right only beside those of all who share the page, so this is false if one of those
 * has come or gone meanwhile. */
static bool read_shares(struct tree *tree, bool of_all)
{
    for (struct member *member = tree->members; member; member = member->next) {
        const struct process *process = &member->process;
        struct member_sharing *own = &member->sharing;

        own->shares = (struct process_shares){NAN, size_of(member), process->memory.shmem, 0};
        if (process->ended || !(of_all || may_share(member)))
            continue;
        struct process_shares shares = process_read_shares(process);

        /* One that is exiting shows no pages, but still has them. */
        if (may_share(member) && (is_vfork(member) || isnan(shares.anonymous)))
            return false;
        own->shares = isnan(shares.anonymous) ? own->shares : shares;
    }
    for (const struct member *member = tree->members; member; member = member->next)
        if (may_share(member) && !member->process.ended && has_changed(&member->process))
            return false;
    return !tree_gains_fork(tree, least_shared);
}

/* The sizes add up to more than the shares, by what is counted twice. That is divided among the
 * forks as they have shared pages. */
static void take_shares(struct sharing *sharing, struct tree *tree, struct sums sums)
{
    double twice = 0, shared = 0, copied = 0, rewritten = 0, first_copied = 0, first_count = 0;

    sharing->measured_shmem = 0;
    for (struct member *member = tree->members; member && member->sharing.is_known;
         member = member->next) {
        struct process_shares *shares = &member->sharing.shares;

        shares->shared = smaller(shares->shared, most_inherited(member));
        shared += shares->shared;
        twice += larger(size_of(member) - shares->anonymous, 0);
        sharing->measured_shmem += shares->shmem;
    }
    for (struct member *member = tree->members; member && member->sharing.is_known;
         member = member->next) {
        struct member_sharing *own = &member->sharing;
        double measured = own->shares.shared * smaller(twice / shared, 1);
        double lost = smaller(own->measured, most_inherited(member)) - measured;

        if (member->process.is_fork && may_share(member) && !member->process.ended) {
            copied += lost;
            rewritten += own->rewritten;
            first_copied += own->is_measured ? 0 : lost;
            first_count += !own->is_measured;
        }
        own->measured = measured;
        own->rewritten = 0;
        own->is_measured = true;
    }
    if (first_count > 0)
        sharing->typical = larger(first_copied / first_count, 0);
    sharing->yields[1] = sharing->yields[0];
    sharing->yields[0] = smaller(larger(copied / rewritten, 0), 1);
    sharing->largest_shmem = sums.largest_shmem;
    sharing->sum_of_shmem = sums.shmem;
    sharing->unchecked = 0;
    sharing->passes++;
}

static bool is_due(const struct sharing *sharing, struct sums sums)
{
    double tolerance = larger(least_change, least_share * (sharing->anonymous + sharing->shmem));
    double change =
        smaller(sharing->unchecked, sums.forks) + fabs(sums.shmem - sharing->sum_of_shmem);
    double cost = cost_of_byte * (sums.forks + sums.shmem),
           saved = core_share * (double)(clock_steady() - sharing->budget.last);

    if (cost > longest_ahead && cost > saved)
        return false;
    /* Shared memory is also mapped by other ranks, which come and go unseen. */
    return budget_allows(&sharing->budget) && (change > tolerance || sums.shmem > 4 * tolerance);
}

void sharing_update(struct sharing *sharing, struct tree *tree, bool may_measure)
{
    for (struct member *member = tree->members; member; member = member->next)
        note_changes(sharing, member);
    struct sums sums = add_up(sharing, tree);

    if (!sharing->budget.last)
        sharing->budget = (struct budget){core_share, .last = clock_steady()};
    sharing->is_fresh = false;
    if (may_measure && is_due(sharing, sums)) {
        int64_t before = clock_used();

        if ((sharing->is_fresh = read_shares(tree, sums.has_orphaned_fork)))
            take_shares(sharing, tree, sums);
        budget_charge(&sharing->budget, clock_used() - before);
        if (sharing->is_fresh)
            add_up(sharing, tree);
    }
    for (struct member *member = tree->members; member; member = member->next) {
        const struct process_memory *memory = &member->process.memory;

        if (member->sharing.is_known && !isnan(member->row.values[VALUE_RSS]))
            member->row.values[VALUE_MEMORY] =
                memory->anonymous - member->sharing.inherited + memory->tables +
                (sums.shmem > 0 ? memory->shmem * sharing->shmem / sums.shmem : 0);
    }
}
