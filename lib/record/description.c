#include "record/description.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/run_format.h"
#include "base/secrets.h"
#include "base/shell_words.h"
#include "base/zone.h"
#include "process/row.h"
#include "record/hardware.h"
#include "record/job.h"
#include "record/output/stream.h"

static void note_and_free(struct run_folder *folder, const char *field, char *value)
{
    run_folder_note(folder, field, value);
    free(value);
}

/* Starts a RUNINFO. False if there is one. */
static bool begin(struct run_folder *folder)
{
    if (!run_folder_claim(folder, "RUNINFO"))
        return false;
    run_folder_add(folder, "RUNINFO", "field\tvalue\nformat\t%d\n", RUN_FORMAT);
    note_and_free(folder, "zone", zone_rule());
    return true;
}

/* A site may hold a job to its --mem with no cgroup. Slurm's megabytes are MiB, and 0 is all. */
static void describe_slurm_memory(struct run_folder *folder, char **environment)
{
    const char *node = job_variable(environment, "SLURM_MEM_PER_NODE");
    const char *each = job_variable(environment, "SLURM_MEM_PER_CPU");
    const char *cpus = job_variable(environment, "SLURM_JOB_CPUS_PER_NODE");
    double mib = node ? strtod(node, NULL) : 0;

    /* Nodes that differ are listed as "4,2", and like ones as "4(x2)". */
    if (!node && each && cpus && !strchr(cpus, ','))
        mib = strtod(each, NULL) * strtod(cpus, NULL);
    if (mib > 0)
        run_folder_add(folder, "RUNINFO", "slurm_mem_mib\t%.0f\n", mib);
}

static void describe_job(struct run_paths *paths, const struct plan *plan, char **environment,
                         struct secrets *secrets)
{
    static const struct note variables[] = {{"slurm_job", "SLURM_JOB_ID"},
                                            {"slurm_array_job", "SLURM_ARRAY_JOB_ID"},
                                            {"slurm_array_task", "SLURM_ARRAY_TASK_ID"},
                                            {"slurm_restarts", "SLURM_RESTART_COUNT"}};

    if (plan->label)
        note_and_free(&paths->job, "label", secrets_mask_line(secrets, plan->label));
    for (size_t i = 0; i < COUNT(variables); i++)
        run_folder_note(&paths->job, variables[i].field,
                        job_variable(environment, variables[i].value));
    run_folder_note(&paths->job, "slurm_step",
                    plan->pid ? job_variable(environment, "SLURM_STEP_ID")
                              : plan->launch.slurm_step);
    run_paths_link_latest(paths);
}

static void name_host(struct run_folder *folder)
{
    struct utsname machine;

    uname(&machine);
    run_folder_note(folder, "host", machine.nodename);
}

bool description_add_node(struct run_paths *paths, const struct plan *plan)
{
    if (plan->launch.name) {
        if (!begin(&paths->node))
            return false;
        name_host(&paths->node);
    }
    run_folder_add(&paths->node, "RUNINFO", "interval_s\t%g\n", (double)plan->interval / NANOS);
    if (plan->lead)
        run_folder_add(&paths->node, "RUNINFO", "lead_s\t%g\n", (double)plan->lead / NANOS);
    return true;
}

static void describe_command(struct run_folder *folder, const struct plan *plan, char **environment,
                             struct secrets *secrets)
{
    char **typed = plan->pid ? job_read_list(plan->pid, "cmdline") : plan->command;

    if (!typed) {
        run_folder_add(folder, "CMD_ARGS", "\n");
        return;
    }
    char **command = secrets_mask_words(secrets, typed);
    AUTO_FREE char *arguments =
        shell_quote(command + (plan->pid ? *typed != NULL : plan->arguments - typed));

    run_folder_add(folder, "CMD_ARGS", "%s\n", arguments);
    note_and_free(folder, "command", shell_quote(command));
    run_folder_note(folder, "threads", job_variable(environment, "OMP_NUM_THREADS"));
    hardware_describe_allocation(folder, plan->pid, environment);
}

/* The lock ends with this process: the descriptor has O_CLOEXEC, and every child calls exec. */
static void lock(struct run_folder *folder)
{
    if (fcntl(run_folder_open(folder, "RUNINFO"), F_OFD_SETLK,
              &(struct flock){.l_type = F_WRLCK}) == 0)
        run_folder_note(folder, "locked", "yes");
}

void description_open(struct run_paths *paths, const struct plan *plan)
{
    struct run_folder *own = &paths->own;
    struct secrets secrets = {0};
    char **environment = plan->pid           ? job_read_list(plan->pid, "environ")
                         : plan->environment ? plan->environment
                                             : environ;

    begin(own);
    lock(own);
    name_host(own);
    if (plan->launch.name)
        run_folder_add(own, "RUNINFO", "rank\t%ld\n", plan->launch.rank);
    describe_command(own, plan, environment, &secrets);
    if (plan->command || plan->pid)
        describe_slurm_memory(own, environment);
    for (size_t i = 0; i < plan->note_count; i++)
        run_folder_note(own, plan->notes[i].field, plan->notes[i].value);
    if (!plan->launch.name || begin(&paths->job))
        describe_job(paths, plan, environment, &secrets);
}

static void write_time(struct run_folder *folder, const char *kind, const char *field, int64_t time)
{
    char name[CLOCK_TEXT_ROOM];

    clock_name(name, time);
    run_folder_add(folder, kind, "%s.%09lld\n", name, (long long)(time % NANOS));
    run_folder_add(folder, "RUNINFO", "%s\t%lld.%06lld\n", field, (long long)(time / NANOS),
                   (long long)(time % NANOS / 1000));
}

void description_start(struct run_paths *paths, const struct shared_state *shared)
{
    write_time(&paths->own, "STARTTIME", "start", shared->start);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

void description_end(struct run_paths *paths, const struct plan *plan,
                     const struct shared_state *shared)
{
    struct run_folder *own = &paths->own;
    int signal = WIFSIGNALED(shared->status) ? WTERMSIG(shared->status) : 0;

    write_time(own, "ENDTIME", "end", shared->end);
    run_folder_add(own, "DURATION", "real %.2f\n", (double)shared->elapsed / NANOS);
    /* Without a command, the process is not our child, so there is no wait status or rusage. */
    if (!plan->command)
        return;
    run_folder_add(own, "DURATION", "usr %.2f\nsys %.2f\n", seconds_of(shared->usage.ru_utime),
                   seconds_of(shared->usage.ru_stime));
    run_folder_add(own, "RUNINFO", "status\t%d\n",
                   signal ? 128 + signal : WEXITSTATUS(shared->status));
    if (signal)
        run_folder_add(own, "RUNINFO", "signal\t%d\n", signal);
}

/* Without samples to the end, the command's peak RSS is all that is known of the rest. */
static void describe_usage(struct run_folder *own, const struct plan *plan,
                           const struct shared_state *shared)
{
    bool is_sampled = shared->is_sampled;
    const struct {
        const char *field;
        double value, least;
    } facts[] = {
        {"peak_mib",
         fmax(shared->peak, is_sampled ? 0 : 1024 * (double)shared->usage.ru_maxrss) / MEBIBYTE, 0},
        {"memory_doubt_mib", shared->memory_doubt / MEBIBYTE, 1},
        {"tmpfs_before_mib", shared->tmpfs_before / MEBIBYTE, 1},
        {"sampled_cpu_s", is_sampled && plan->command ? shared->cpu : NAN, -1},
        {"cpu_doubt_s", shared->cpu_doubt, 0.01},
    };

    for (size_t i = 0; i < COUNT(facts); i++)
        if (facts[i].value > facts[i].least)
            run_folder_add(own, "RUNINFO", "%s\t%.*f\n", facts[i].field,
                           text_ends(text_of(facts[i].field), "_s") ? 3 : 1, facts[i].value);
    if (plan->launch.name && plan->tree && !is_sampled)
        run_folder_add(own, "RUNINFO", "cut_ranks\t%ld\n", plan->launch.rank);
}

void description_close(struct run_paths *paths, const struct plan *plan,
                       const struct shared_state *shared)
{
    describe_usage(&paths->own, plan, shared);
    for (int i = 0; i < STREAMS; i++)
        if (shared->streams[i].has_other_writer)
            run_folder_add(&paths->own, "RUNINFO", "%s_shared\tother\n", stream_name(i));
    if (shared->output_lost)
        run_folder_add(&paths->own, "RUNINFO", "output_lost_bytes\t%llu\n",
                       (unsigned long long)shared->output_lost);
    if (shared->output_ended)
        run_folder_add(&paths->own, "RUNINFO", "output_ended_at\t%.3f\n",
                       (double)shared->output_ended / NANOS);
}
