#include "activity/programs.h"

#include <unistd.h>

#include "activity/program_name.h"
#include "base/memory.h"

/* Further names, as of a script for each task, share the last. */
constexpr int MOST_PROGRAMS = 2000;
#define OTHER_PROGRAMS "[other programs]"

/* Tracing starts anew when so many seconds of CPU time have gone to no program. */
static const double least_unseen = 0.05;

/* One process, from its fork to its end. */
struct life {
    pid_t pid, parent;
    size_t program;
    char kernels_name[TRACE_NAME_ROOM]; /* from which that was found */
    bool is_fork, is_named;
    int64_t born, read_at; /* as the tree has them, or 0 */
    int64_t heard_at;      /* of it by the tracer */
    bool has_exited;
    double cpu, io[IO_COUNTERS], memory, reaped; /* at its last reading */
    double tail;                                 /* CPU seconds since then */
    struct life *next;
};

static size_t program_named(struct programs *programs, const char *name)
{
    size_t count = programs->names.count;

    if (count >= MOST_PROGRAMS) {
        AUTO_FREE char *padded = text_copy(text_of(name));

        name = names_has(&programs->names, text_of(padded)) ? name : OTHER_PROGRAMS;
    }
    size_t number = names_number_of_string(&programs->names, name);

    if (number == count)
        (void)APPEND(programs->all, count);
    return number;
}

static struct life **find_life(struct programs *programs, pid_t pid)
{
    struct life **link = &programs->lives[pid % LIFE_BUCKETS];

    while (*link && (*link)->pid != pid)
        link = &(*link)->next;
    return link;
}

static struct life *begin_life(struct programs *programs, pid_t pid, pid_t parent)
{
    struct life *life = memory_new(1, sizeof *life);

    *life = (struct life){pid, parent, .program = SIZE_MAX};
    return *find_life(programs, pid) = life;
}

/* A fork goes by its parent's name. Returns whether that is known. */
static bool name_after_parent(struct programs *programs, struct life *life)
{
    const struct life *parent = *find_life(programs, life->parent);
    char name[PROGRAM_NAME_ROOM];

    if (!parent || parent->program == SIZE_MAX)
        return false;
    program_name_of_fork(name, programs->names.texts[parent->program].at);
    life->program = program_named(programs, name);
    return true;
}

static void name_life(struct programs *programs, struct life *life)
{
    char name[PROGRAM_NAME_ROOM];

    life->is_named = life->is_fork && name_after_parent(programs, life);
    if (life->is_named)
        return;
    life->is_named = program_name_read(name, life->pid, life->kernels_name);
    if (!life->is_named && life->program != SIZE_MAX)
        return;
    if (*name || !name_after_parent(programs, life))
        life->program = program_named(programs, *name ? name : life->kernels_name);
}

static void end_life(struct programs *programs, struct life **link)
{
    struct life *life = *link;

    if (life->program != SIZE_MAX) {
        programs->all[life->program].cpu += life->tail;
        programs->all[life->program].last_moments += life->tail;
        programs->all[life->program].ended++;
        programs->cpu += life->tail;
        if (life->memory > programs->largest_ended->memory)
            *programs->largest_ended = (struct departure){life->pid, life->program, life->memory};
    }
    *link = life->next;
    free(life);
}

static void take_event(struct programs *programs, const struct trace_event *event)
{
    struct life **link = find_life(programs, event->pid), *life = *link;

    if (event->kind == TRACE_FORK && life && life->has_exited) {
        end_life(programs, link);
        life = NULL;
    }
    if (!life && event->kind == TRACE_FORK) {
        life = begin_life(programs, event->pid, event->parent);
        life->is_fork = true;
        name_after_parent(programs, life);
    }
    if (!life && event->kind == TRACE_EXEC)
        life = begin_life(programs, event->pid, 0);
    if (!life)
        return;
    life->heard_at = event->time;
    life->has_exited |= event->kind == TRACE_EXIT;
    if (event->kind == TRACE_EXEC) {
        memcpy(life->kernels_name, event->name, sizeof event->name);
        life->program = program_named(programs, event->name);
        life->is_fork = life->is_named = false;
    } else if (event->kind == TRACE_RUN && event->time > life->read_at) {
        int64_t since = event->since > life->read_at ? event->since : life->read_at;

        life->tail += (double)(event->time - since) / NANOS;
    }
}

void programs_drain(struct programs *programs)
{
    struct tracer *tracer = &programs->tracer;

    tracer_drain(tracer);
    FOR_EACH (event, tracer->events, tracer->event_count)
        take_event(programs, event);
    FOR_EACH (event, tracer->events, tracer->event_count) {
        struct life *life = event->kind == TRACE_EXEC ? *find_life(programs, event->pid) : NULL;

        if (life && !life->has_exited && !life->is_named &&
            program_name_needs_arguments(life->kernels_name))
            name_life(programs, life);
    }
}

/* A process that ran before the recording did counts from its first reading. */
static void take_reading(struct programs *programs, struct life *life,
                         const struct process *process, double memory, bool is_old)
{
    struct program *program = &programs->all[life->program];
    const double *values = process->row.values;
    double cpu = is_old ? 0 : larger(values[VALUE_CPU] - life->cpu, 0);

    program->cpu += cpu;
    program->sampled_cpu += cpu;
    programs->cpu += cpu;
    life->cpu = values[VALUE_CPU];
    for (int i = 0; i < IO_COUNTERS; i++) {
        double more = larger(values[VALUE_READ + i] - life->io[i], 0);

        program->io[i] += is_old ? 0 : more;
        programs->io[i] += more;
        life->io[i] = larger(values[VALUE_READ + i], life->io[i]);
    }
    life->tail = 0;
    life->born = process->row.born;
    life->read_at = process->read_at;
    life->memory = process->is_exiting ? life->memory : larger(memory, life->memory / 2);
    program->living++;
    program->memory += larger(memory, 0);
    program->peak = larger(program->peak, program->memory);
}

static struct life *life_of(struct programs *programs, const struct process *process)
{
    struct life **link = find_life(programs, process->pid);

    if (*link && (*link)->born && (*link)->born != process->row.born)
        end_life(programs, link);
    struct life *life = *find_life(programs, process->pid);

    life = life ? life : begin_life(programs, process->pid, process->parent);
    /* The tracer may know of an exec that came after the reading. */
    if (life->program != SIZE_MAX && life->heard_at > process->read_at && !life->is_fork &&
        !life->is_named)
        return life;
    if (!life->is_named || life->is_fork != process->is_fork ||
        strncmp(life->kernels_name, process->row.name, TRACE_NAME_ROOM - 1) != 0) {
        *stpncpy(life->kernels_name, process->row.name, TRACE_NAME_ROOM - 1) = 0;
        life->is_fork = process->is_fork;
        life->parent = process->parent;
        name_life(programs, life);
    }
    return life;
}

/* One that has ended since the tree was read may yet be found as a zombie. */
static void end_those_gone(struct programs *programs, const struct tree *tree, int64_t since)
{
    for (size_t i = 0; i < LIFE_BUCKETS; i++) {
        for (struct life **link = &programs->lives[i], *life; (life = *link);) {
            if (!tree_has(tree, life->pid) &&
                (life->born || (life->has_exited ? life->heard_at < since : getsid(life->pid) < 0)))
                end_life(programs, link);
            else
                link = &life->next;
        }
    }
}

/* What processes have read and written since their last reading is known only in all. It goes to a
 * program if nearly all of their CPU time since then is its own. */
static void divide_last_io(struct programs *programs, const struct tree *tree)
{
    struct program *most = programs->all;
    double all = 0;

    FOR_EACH (program, programs->all, programs->names.count) {
        all += program->last_moments;
        most = program->last_moments > most->last_moments ? program : most;
    }
    for (int i = 0; i < IO_COUNTERS && all > 0; i++) {
        double rest = larger(tree->total.values[VALUE_READ + i] - programs->io[i], 0);

        most->io[i] += most->last_moments >= 0.95 * all && !programs->tracer.has_missed ? rest : 0;
        programs->io[i] += rest;
    }
    FOR_EACH (program, programs->all, programs->names.count)
        program->last_moments = 0;
}

void programs_update(struct programs *programs, struct tree *tree, int64_t since)
{
    pid_t spawner = 0;
    double most_reaped = 0;
    bool is_old = !programs->updated_at && !tree->reaper; /* the first look at a running job */

    programs->largest_ended[1] = programs->largest_ended[0];
    programs->largest_ended[0].memory = 0;
    programs_drain(programs);
    FOR_EACH (program, programs->all, programs->names.count) {
        program->memory = 0;
        program->living = 0;
    }
    for (const struct member *member = tree->members; member; member = member->next) {
        const struct process *process = &member->process;
        struct life *life = life_of(programs, process);
        double reaped = larger(process->reaped[VALUE_CPU], 0);

        take_reading(programs, life, process, member->row.values[VALUE_MEMORY], is_old);
        spawner = reaped - life->reaped > most_reaped ? process->pid : spawner;
        most_reaped = larger(reaped - life->reaped, most_reaped);
        life->reaped = reaped;
    }
    end_those_gone(programs, tree, since);
    if (is_old) {
        programs->tree_cpu = tree->total.values[VALUE_CPU];
        for (int i = 0; i < IO_COUNTERS; i++)
            programs->io[i] = larger(tree->total.values[VALUE_READ + i], 0);
    }
    divide_last_io(programs, tree);
    programs->updated_at = since;
    if (spawner &&
        tree->total.values[VALUE_CPU] - programs->tree_cpu - programs->cpu >= least_unseen) {
        programs->tracer.has_missed |= !programs->tracer.count;
        tracer_start(&programs->tracer, spawner);
        programs->tree_cpu = tree->total.values[VALUE_CPU];
        programs->cpu = 0;
    }
}

void programs_start_interval(struct programs *programs)
{
    FOR_EACH (program, programs->all, programs->names.count)
        *program = (struct program){0};
}

const char *programs_name_of(struct programs *programs, pid_t pid)
{
    const struct life *life = *find_life(programs, pid);

    return life && life->program != SIZE_MAX ? programs->names.texts[life->program].at : "?";
}
