#include "process/footprint.h"

#include <unistd.h>

/* A rise of the mapped files by more than this shows a process that reads files through mmap. */
static const double many_files = 16 * MEBIBYTE;

/* The memory of a machine wavers by up to so much. */
static const double least_rise = 64 * MEBIBYTE;

/* The kernel's counters are batched for each CPU, so a smaller peak in them may be none. */
static const double least_peak = 4 * MEBIBYTE;

/* The cgroup's peak has the page cache in it. That has grown by no more than was read and written,
 * or than it has now; the rest of a new peak is memory that came and went between two samples. */
static double peak_of_cgroup(const struct footprint *footprint, struct cgroup_charge charge,
                             double io)
{
    const struct cgroup_charge *before = &footprint->charge;
    double cache = (charge.all - charge.anonymous - charge.shmem) -
                   (before->all - before->anonymous - before->shmem);
    double unseen = charge.peak - before->all - larger(cache, io - footprint->io);

    return charge.peak > before->peak && unseen > least_peak ? footprint->now + unseen : NAN;
}

/* The bytes of huge pages that faults have brought in on this machine since the last call. */
static double huge_pages_lately(struct footprint *footprint)
{
    double before = footprint->huge_faults, page = getpagesize();

    proc_fields((struct proc_file){"vmstat", .folder = "/proc", .kept = &footprint->vmstat},
                (struct proc_field[]){{"oom_kill", &footprint->oom_kills},
                                      {"thp_fault_alloc", &footprint->huge_faults},
                                      {0}});
    return footprint->started
               ? larger(footprint->huge_faults - before, 0) * page * page / sizeof(uint64_t)
               : INFINITY;
}

/* A peak RSS has mapped files in it. But those come sixteen pages to a fault, and so leave far too
 * few faults for their size. Returns how much of `excess` was memory. */
static double memory_in(double excess, double faulted)
{
    return excess <= 2 * faulted ? smaller(excess, faulted) : 0;
}

/* Returns the most that one member's peak RSS shows the job to have had since the last sample, and
 * sets what it had if the peaks of all came together. */
static double peak_of_members(struct footprint *footprint, const struct tree *tree, double now,
                              double huge, double *if_together)
{
    double most = NAN, all_excess = 0, their_growth = 0;

    footprint->largest.age++;
    for (const struct member *member = tree->members; member; member = member->next) {
        const struct process_memory *memory = &member->process.memory,
                                    *before = &member->memory_before;
        const double *values = member->row.values;
        double size = memory->anonymous + memory->shmem, total = now;
        double growth = size - before->anonymous - before->shmem;
        double faulted = (values[VALUE_MINOR_FAULTS] - member->faults_before) * getpagesize();
        bool maps_files = fabs(memory->files - before->files) > many_files;
        double excess = memory_in(values[VALUE_PEAK] - larger(memory->files, before->files) - size,
                                  faulted + (maps_files ? 0 : huge) + larger(-growth, 0));
        /* A child of vfork shows its parent's peak. */
        bool is_parents =
            member->origin && member->origin->row.values[VALUE_PEAK] == values[VALUE_PEAK];

        if (isnan(values[VALUE_RSS]))
            continue;
        /* What the other members had at that peak is not known, so the lesser of two samples
         * counts. */
        if (values[VALUE_PEAK] > member->peak_before && excess > least_peak && !is_parents) {
            total = smaller(now, footprint->now + growth) + excess;
            most = larger(most, total);
            all_excess += excess;
            their_growth += growth;
        }
        if (values[VALUE_PEAK] > footprint->largest.peak) {
            footprint->largest.total = larger(total, now);
            footprint->largest.age = 0;
        }
        if (values[VALUE_PEAK] >= footprint->largest.peak) {
            footprint->largest.peak = values[VALUE_PEAK];
            footprint->largest.maps_files = maps_files;
        }
    }
    /* Either sample may have come amid the peaks, when the other members had theirs. */
    *if_together = all_excess > 0 ? larger(now, footprint->now + their_growth) + all_excess : now;
    return most;
}

/* wait() tells the peak RSS of the largest process that has ended, but only when all its ancestors
 * have, and not when it had it. What that has beyond the largest peak that was seen is memory,
 * unless the process with that was mapping files, or the job has never had faults enough for it. */
static void take_peak_of_ended(struct footprint *footprint, double peak)
{
    double unseen = peak - footprint->largest.peak, total = footprint->largest.total + unseen;

    if (!(memory_in(unseen, footprint->most_faulted) > 0) ||
        (footprint->largest.maps_files && unseen < 8 * footprint->largest.peak))
        return;
    footprint->largest.peak = peak;
    /* `total` lacks the mapped files of the process that was seen, and this may be another. */
    footprint->largest.total =
        larger(total, unseen > least_peak ? smaller(peak, total + least_peak) : 0);
    footprint->peak = larger(footprint->peak, footprint->largest.total);
    /* If that was growing just before it ended, the time of the peak is known after all. */
    if (footprint->largest.age <= 1 && unseen < peak / 2)
        footprint->recent_peak = larger(footprint->recent_peak, footprint->largest.total);
}

/* Between two measurements of PSS, the faults of forks may be copies of shared pages, or memory
 * that comes and goes. They were copies if `all`, the anonymous memory of the cgroup or the
 * machine, has risen by about as much. Returns those bytes. */
static double copies_that_show(struct footprint *footprint, double all)
{
    const struct sharing *sharing = &footprint->sharing;

    if (sharing->is_fresh || sharing->unseen + sharing->guessed < least_peak)
        footprint->others = all - sharing->anonymous;
    double rise = all - sharing->anonymous - footprint->others;
    bool agrees =
        rise > least_rise && rise > 0.5 * sharing->unseen && rise < 1.25 * sharing->unseen;
    double copies = agrees ? smaller(rise, sharing->unseen) : 0;

    footprint->unexplained = fabs(rise - copies);
    return copies;
}

/* A rank gets no glances, so a child may come and go beside its other memory. That had no more than
 * its faults brought in. Huge pages are known only for the machine, and so count only for a child
 * of some size. */
static void note_unseen_children(struct footprint *footprint, const struct tree *tree,
                                 double faults, double huge, double now)
{
    double growing = 0;

    for (const struct member *member = tree->members; member; member = member->next) {
        double size = member->process.memory.anonymous;

        /* One that is exiting, or a zombie, no longer tells what its faults came to. */
        if (isnan(member->row.values[VALUE_RSS]))
            continue;
        faults -= member->row.values[VALUE_MINOR_FAULTS] - member->faults_before;
        if (!(member->faults_before > 0) || size > member->memory_before.anonymous + least_peak)
            growing += size - member->sharing.inherited;
    }
    /* One that was last seen in mid-growth had its faults on top of that size. */
    double beside = smaller(now, footprint->now);
    double size =
        faults * getpagesize() + smaller(footprint->unseen.growing, footprint->now - beside);

    footprint->unseen.growing = growing;
    size += size > least_peak && footprint->started ? huge : 0;
    if (beside + smaller(size, 2 * beside) >
        footprint->unseen.beside + smaller(footprint->unseen.size, 2 * footprint->unseen.beside)) {
        footprint->unseen.beside = beside;
        footprint->unseen.size = size;
    }
}

static void weigh_doubt(struct footprint *footprint, bool is_exact, double if_together)
{
    const struct sharing *sharing = &footprint->sharing;
    double guessed = is_exact ? 0 : smaller(sharing->guessed, footprint->unexplained);
    double missed = is_exact ? 0 : smaller(sharing->missed, footprint->unexplained);

    /* A cgroup of the job's own has its true peak. */
    if (!is_exact || isnan(footprint->charge.peak))
        footprint->upper_bound = larger(footprint->upper_bound, if_together);
    if (!is_exact && !sharing->has_siblings)
        footprint->upper_bound =
            larger(footprint->upper_bound, footprint->now + footprint->tmpfs.unexplained);
    footprint->upper_bound =
        larger(footprint->upper_bound,
               footprint->unseen.beside + smaller(footprint->unseen.size, footprint->largest.peak));
    if (footprint->now >= footprint->peak ||
        (sharing->is_fresh && footprint->now > 0.9 * footprint->peak))
        footprint->guessed = guessed;
    if (sharing->is_fresh)
        footprint->highest_possible = 0;
    footprint->highest_possible = larger(footprint->highest_possible, footprint->now + missed);
    footprint->doubt =
        larger(footprint->guessed,
               larger(footprint->highest_possible, footprint->upper_bound) - footprint->peak);
}

void footprint_update(struct footprint *footprint, struct tree *tree, const struct machine *machine)
{
    const double *total = tree->total.values;
    const struct sharing *sharing = &footprint->sharing;
    bool has_moved = strcmp(footprint->neighbours.folder, machine->cgroup.own_folder) != 0;
    double bystanders = neighbours_check(&footprint->neighbours, &machine->cgroup, tree);
    struct cgroup_charge charge = cgroup_read_charge(&machine->cgroup, !isnan(bystanders));
    bool is_exact = !isnan(bystanders + charge.anonymous + charge.shmem);
    double io = larger(larger(total[VALUE_READ], total[VALUE_RCHAR]), 0) +
                larger(larger(total[VALUE_WRITTEN], total[VALUE_WCHAR]), 0);
    double huge = huge_pages_lately(footprint), now = 0, own_tmpfs, if_together;
    double faults = larger(total[VALUE_MINOR_FAULTS], 0) - footprint->faults;
    double faulted = faults * getpagesize() + (footprint->started ? huge : 0);

    if (has_moved || !footprint->started) {
        footprint->tmpfs.started = false;
        footprint->charge.peak = NAN;
        footprint->shmem_before = charge.shmem;
    }
    footprint->most_faulted = larger(footprint->most_faulted, faulted + footprint->last_faulted);
    footprint->last_faulted = faulted;
    sharing_update(&footprint->sharing, tree, !is_exact);
    footprint->faults += faults;
    if (!is_exact)
        tmpfs_update(&footprint->tmpfs, tree,
                     isnan(charge.shmem) ? larger(machine->shmem, 0) : charge.shmem,
                     sharing->has_siblings);
    else
        footprint->tmpfs.started = false;
    for (const struct member *member = tree->members; member; member = member->next)
        now += member->process.memory.tables;
    if (is_exact) {
        footprint->tmpfs.own = own_tmpfs = larger(charge.shmem - footprint->shmem_before, 0);
        footprint->tmpfs_before = machine->cgroup.files ? footprint->shmem_before : 0;
        /* The bystanders share some of their pages, and so seem to have more than they do. */
        now += larger(charge.anonymous - bystanders, sharing->least);
    } else {
        own_tmpfs = footprint->tmpfs.own;
        now += smaller(sharing->anonymous, larger(machine->anonymous, sharing->least));
        now += copies_that_show(footprint,
                                isnan(charge.anonymous) ? machine->anonymous : charge.anonymous);
    }
    now += larger(own_tmpfs, sharing->shmem);
    double most = larger(peak_of_members(footprint, tree, now, huge, &if_together),
                         peak_of_cgroup(footprint, charge, io));

    if (tree->living || own_tmpfs > MEBIBYTE)
        most = larger(most, now);
    /* The last that is known of a job that has ended since. */
    if (!tree->living && footprint->now > 0)
        most = larger(most, footprint->now);
    footprint->recent_peak = footprint->started ? larger(footprint->recent_peak, most) : most;
    footprint->peak = larger(footprint->peak, most);
    footprint->transient += larger(faulted - larger(now - footprint->now, 0), 0);
    if (sharing->has_siblings && !is_exact)
        note_unseen_children(footprint, tree, faults, huge, now);
    footprint->now = now;
    footprint->charge = charge;
    footprint->io = io;
    footprint->started = true;
    take_peak_of_ended(footprint, tree->reaped[VALUE_PEAK]);
    weigh_doubt(footprint, is_exact, if_together);
}

void footprint_take(struct footprint *footprint, double values[VALUE_COUNT])
{
    values[VALUE_MEMORY] = footprint->recent_peak;
    values[VALUE_MEMORY_PEAK] = footprint->peak > 0 ? footprint->peak : NAN;
    values[VALUE_TRANSIENT] = footprint->transient;
    footprint->recent_peak = NAN;
    footprint->transient = 0;
}
