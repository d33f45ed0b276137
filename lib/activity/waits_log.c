#include "activity/waits_log.h"

#include <unistd.h>

#include "activity/descriptors.h"
#include "base/memory.h"

/* A process stands still while it uses less of a core, reads fewer bytes a second, and writes
 * nothing. Threads that only keep watch stay below these. */
static const double least_cores = 0.01, least_bytes = 1024;

/* Seconds: that a process must have lived to get a row, and stood still for its peer to be found.
 */
static const double least_age = 0.2, least_stillness = 1.5;

constexpr int FEW_PROCESSES = 16;

void waits_add_interval(struct tree *tree, double seconds)
{
    for (struct member *member = tree->members; member; member = member->next) {
        struct member_waits *waits = &member->activity.waits;
        const struct thread_activity *main = &member->threads.main.activity;
        const double *values = member->row.values;
        double cpu = values[VALUE_CPU] - waits->cpu, lived = main->weight * seconds;
        double read = larger(values[VALUE_RCHAR], 0), written = larger(values[VALUE_WCHAR], 0);
        bool moves = cpu >= least_cores * lived || read - waits->read >= least_bytes * lived ||
                     written > waits->written;

        waits->seconds += lived;
        waits->busy += lived > 0 ? cpu : 0;
        waits->waiting +=
            lived * (main->waiting - main->waits[WAIT_SLEEP] - main->waits[WAIT_DISK] -
                     main->waits[WAIT_NETWORK] - main->waits[WAIT_TERMINAL]);
        waits->writing += lived * main->waits[WAIT_PIPE_WRITE];
        waits->still = moves ? 0 : waits->still + lived;
        waits->knows_peer &= !moves;
        waits->cpu = values[VALUE_CPU];
        waits->read = read;
        waits->written = written;
    }
}

static pid_t only_child(const struct tree *tree, pid_t parent)
{
    pid_t child = 0;

    for (const struct member *member = tree->members; member; member = member->next) {
        if (member->process.parent != parent)
            continue;
        if (child)
            return 0;
        child = member->process.pid;
    }
    return child;
}

/* Finding the other end of a pipe takes a look at all descriptors of the job, so it is done once,
 * and in a large job only for a writer, one at a time. */
static pid_t peer_of(const struct tree *tree, struct member *member, int *searches)
{
    struct member_waits *waits = &member->activity.waits;
    enum wait wait = member->threads.main.activity.wait;

    if (waits->still < least_stillness)
        return 0;
    if (wait == WAIT_CHILD)
        return only_child(tree, member->process.pid);
    if (wait_kinds[wait].state != STATE_PIPE)
        return 0;
    if (!waits->knows_peer &&
        (tree->living <= FEW_PROCESSES || (wait == WAIT_PIPE_WRITE && !(*searches)++))) {
        waits->peer = descriptor_peer(tree, member);
        waits->knows_peer = true;
    }
    return waits->knows_peer ? waits->peer : 0;
}

static bool all_stand_still(const struct tree *tree)
{
    for (const struct member *member = tree->members; member; member = member->next)
        if (member->activity.waits.still < least_stillness && !member->process.ended)
            return false;
    return true;
}

void waits_write(struct output *output, int64_t time, struct tree *tree, struct programs *programs)
{
    bool is_stuck = all_stand_still(tree);
    int searches = 0;

    for (struct member *member = tree->members; member; member = member->next) {
        struct member_waits *waits = &member->activity.waits;
        const struct process *process = &member->process;

        if (process->ended || waits->seconds < least_age)
            continue;
        pid_t peer = is_stuck ? peer_of(tree, member, &searches) : 0;
        enum wait wait = process->state == 'R' ? WAIT_NONE : member->threads.main.activity.wait;
        const double values[] = {process->pid,
                                 process->parent,
                                 100 * waits->busy / waits->seconds,
                                 100 * waits->waiting / waits->seconds,
                                 100 * waits->writing / waits->seconds,
                                 waits->still,
                                 descriptor_pipe(process->pid, STDIN_FILENO),
                                 descriptor_pipe(process->pid, STDOUT_FILENO),
                                 peer ? (double)peer : NAN};
        char *to = row_put_time(output_reserve(output, ROW_ROOM), time, 3);

        for (size_t i = 0; i < COUNT(values); i++)
            to = row_put_number(to, values[i], 1);
        to = row_put_text(to, text_of(wait_kinds[wait].name));
        to = row_put_text(to, text_of(programs_name_of(programs, process->pid)));
        output->at = stpcpy(to, "\n");
        waits->seconds = waits->busy = waits->waiting = waits->writing = 0;
    }
}
