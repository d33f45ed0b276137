#include "record/launch.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "process/process.h"

/* Slurm gives the batch script and salloc's shell step ids just below 2^32. */
#define FIRST_SPECIAL_STEP 0xfffffff0L

/* The names of a launcher's variables. */
struct launcher {
    const char *rank, *size, *local_rank, *local_size, *nodes;
};

static const struct launcher open_mpi = {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
                                         "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE",
                                         ""},
                             hydra = {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS",
                                      ""},
                             flux = {"PMI_RANK", "PMI_SIZE", "FLUX_TASK_LOCAL_ID", "",
                                     "FLUX_JOB_NNODES"},
                             srun = {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "",
                                     "SLURM_STEP_NUM_NODES"},
                             pmix = {"PMIX_RANK", "", "", "", ""},
                             no_launcher = {"", "", "", "", ""};

static long number_in(const char *variable, long otherwise)
{
    const char *value = getenv(variable);

    return value && text_is_digits(text_of(value)) ? strtol(value, NULL, 10) : otherwise;
}

static bool is_in_step(void)
{
    return number_in("SLURM_STEP_ID", LONG_MAX) < FIRST_SPECIAL_STEP &&
           number_in("SLURM_JOB_ID", -1) >= 0;
}

static bool is_slurmstepd(pid_t pid)
{
    char buffer[PROC_ROOM];

    return text_starts(proc_read((struct proc_file){"comm", .pid = pid}, buffer), "slurmstepd");
}

/* The tasks of an srun that is typed into the shell of "srun --pty" inherit SLURM_PTY_PORT. Unlike
 * that shell, they get a pipe for stdin from slurmstepd. */
static bool is_in_pty_shell(void)
{
    char path[PROC_LINK_ROOM];
    struct stat input;
    pid_t task = getpid(), parent;

    if (!getenv("SLURM_PTY_PORT"))
        return false;
    while ((parent = process_parent(task)) > 0 && !is_slurmstepd(parent))
        task = parent;
    return !(parent > 0 && stat(proc_descriptor(path, task, STDIN_FILENO), &input) == 0 &&
             S_ISFIFO(input.st_mode));
}

/* Under Slurm, mpirun and Flux start their daemons with srun, and the ranks inherit its variables.
 * srun itself sets those of PMI or PMIx too, but never Hydra's count of local ranks. */
static const struct launcher *find_launcher(void)
{
    if (getenv(open_mpi.rank))
        return &open_mpi;
    if (getenv(hydra.local_size))
        return &hydra;
    if (getenv("FLUX_JOB_ID"))
        return getenv(flux.rank) ? &flux : &pmix;
    if (is_in_pty_shell())
        return &no_launcher;
    if (is_in_step())
        return &srun;
    return getenv(hydra.rank) ? &hydra : &pmix;
}

static uLong mix(uLong sum, struct text text)
{
    return crc32(sum, (const Bytef *)text.at, (uInt)text.length);
}

struct port_search {
    uLong sum;
    bool is_next, found;
};

static bool take_port(struct text argument, void *context)
{
    struct port_search *search = context;

    if ((search->found = search->is_next))
        search->sum = mix(search->sum, argument);
    search->is_next = text_is(argument, "--control-port");
    return !search->found;
}

/* Only the --control-port argument of its proxy identifies a launch of MPICH's Hydra. */
static uLong mix_control_port(uLong sum)
{
    struct port_search search = {.sum = sum};

    for (pid_t pid = getppid(); pid > 1 && !search.found; pid = process_parent(pid))
        proc_each((struct proc_file){"cmdline", .pid = pid}, 0, take_port, &search);
    return search.sum;
}

/* The job ids of Open MPI 4 have only 16 bits that vary, but its transport key is random. */
static uLong identity(const struct launcher *launcher)
{
    static const char *const variables[] = {"PMIX_NAMESPACE",
                                            "OMPI_MCA_ess_base_jobid",
                                            "OMPI_MCA_orte_precondition_transports",
                                            "PMI_JOBID",
                                            "PMI_KVSNAME",
                                            "I_MPI_HYDRA_UUID",
                                            "FLUX_JOB_ID",
                                            "PALS_APID",
                                            "PBS_JOBID",
                                            "LSB_JOBID"};
    uLong sum = 0;

    for (size_t i = 0; i < COUNT(variables); i++) {
        const char *value = getenv(variables[i]);

        sum = mix(sum, text_of(value ? value : "-"));
    }
    return launcher == &hydra ? mix_control_port(sum) : sum;
}

/* Each task of an array has a job id of its own, but a job that is requeued keeps its id. */
static char *name_launch(const struct launcher *launcher)
{
    long job = number_in("SLURM_JOB_ID", -1), restarts = number_in("SLURM_RESTART_COUNT", 0);
    char *name = NULL;

    if (job >= 0)
        memory_append(&name, "", "slurm-%ld", job);
    if (launcher == &srun)
        memory_append(&name, ".", "%ld", number_in("SLURM_STEP_ID", 0));
    else
        memory_append(&name, "-", "mpi-%08lx", identity(launcher));
    if (restarts)
        memory_append(&name, "-", "restart%ld", restarts);
    return name;
}

struct launch launch_find(void)
{
    const struct launcher *launcher = find_launcher();
    long rank = number_in(launcher->rank, -1), size = number_in(launcher->size, 2);
    long nodes = number_in(launcher->nodes, 1);
    struct launch launch = {.nodes = 1, .local_ranks = 1, .first_on_node = true};

    if (launcher == &srun)
        launch.slurm_step = getenv("SLURM_STEP_ID");
    if (rank < 0 || size < 2)
        return launch;
    launch.name = name_launch(launcher);
    launch.rank = rank;
    launch.first_on_node = number_in(launcher->local_rank, rank) == 0;
    launch.local_ranks = number_in(launcher->local_size, nodes ? (size - 1) / nodes + 1 : size);
    launch.local_ranks += !launch.local_ranks;
    launch.nodes = (size - 1) / launch.local_ranks + 1;
    return launch;
}

struct rank_search {
    const char *variable;
    long rank;
};

static bool take_rank(struct text assignment, void *context)
{
    struct rank_search *search = context;

    if (text_skip(&assignment, search->variable) && text_skip(&assignment, "="))
        search->rank = (long)smaller(larger(proc_number(assignment), -1), INT_MAX);
    return search->rank < 0;
}

long launch_rank_of(pid_t pid)
{
    const char *const variables[] = {open_mpi.rank, hydra.rank, pmix.rank, srun.rank};
    struct rank_search search = {.rank = -1};

    for (size_t i = 0; i < COUNT(variables) && search.rank < 0; i++) {
        search.variable = variables[i];
        proc_each((struct proc_file){"environ", .pid = pid}, 0, take_rank, &search);
    }
    return search.rank;
}
