#include "report/advice.h"

#include "analysis/run_breakdown.h"
#include "base/memory.h"

/* What to ask for beyond the most that was used. */
static const double headroom = 1.25;

/* For each task's recorder, and for the pages of its programs, which the kernel can drop but must
 * then read again. */
constexpr int TASK_MIB = 16;
constexpr int NODE_MIB = 64;

constexpr int SHORTEST_TO_ADVISE = 5; /* seconds */

/* Whether the command is one of a "|"-separated list of programs. */
static bool runs_one_of(const struct run *run, const char *programs)
{
    const char *line = facts_text(run->facts, "command");
    struct text command = text_of(line ? line : "");

    return text_among(text_basename(text_word(&command)), programs);
}

/* Returns why the run has not shown what the job needs, as a new string; or NULL. */
static char *find_doubt(const struct job *job, const struct findings *findings)
{
    const struct run *run = &job->whole;
    struct times times = {0};

    run_add_times(run, run->period, &times);
    const struct {
        bool holds;
        const char *text;
    } doubts[] = {
        {runs_one_of(run,
                     "mpirun|mpiexec|mpirun.openmpi|mpiexec.openmpi|mpirun.mpich|mpiexec.hydra"),
         "for advice on each rank, put the recorder after the launcher"},
        {run->period.start > run->origin, "the figures are of only a part of the run"},
        {isnan(run_figure(run, FIGURE_PEAK)) || run_coverage(run, FIGURE_PEAK) < WELL_COVERED ||
             run->cut_at < INT64_MAX || (double)run->tree_count < facts_number(run->facts, "ranks"),
         "a part of the run has no samples"},
        {run_memory_doubt(run) > 0, "the peak of memory is in doubt"},
        {run->tree_count > 1 && run->trees->sums_rss,
         "this older recording does not tell what the ranks needed together"},
        {run_misses_cpu_time(run), "some of the CPU time could not be counted"},
        {findings_find(findings, "swapping,out-of-memory"),
         "memory was short, so its need is not known"},
        {findings_find(findings, "cpu-shared"), "others took cores that the job may have wanted"},
        {times.in[STATE_CORE] > times_total(&times) / 4 &&
             !findings_find(findings, "oversubscribed"),
         "it waited for a core for over a quarter of its time"},
        {run->outside_gpu_count || (!run->used_gpu_count && !isnan(run->outside_util)),
         "a GPU worked for processes that were not recorded, and may be the job's"},
        {run->lacks_gpus, "its GPUs were not recorded"},
        {findings_find(findings, "gpu-lost"), "a GPU was lost"},
    };

    if (run_find_client(run))
        return memory_format("%s has had work done outside the recorded processes",
                             run_find_client(run));
    for (size_t i = 0; i < COUNT(doubts); i++)
        if (doubts[i].holds)
            return memory_format("%s", doubts[i].text);
    return NULL;
}

static double mib_for_node(const struct run *run, double peak, size_t tasks)
{
    return peak * headroom + NODE_MIB + TASK_MIB * ((double)tasks - 1) +
           fmax(facts_number(run->facts, "tmpfs_before_mib"), 0);
}

static void add_memory(char **request, const struct job *job)
{
    const struct run *run = &job->whole;
    double mib = job->host_count ? 0 : mib_for_node(run, run_safe_mib(run), run->tree_count);

    FOR_EACH (host, job->hosts, job->host_count)
        mib = fmax(mib, mib_for_node(run, host->safe_mib, host->tree_count));
    if (mib > 2048)
        memory_append(request, " ", "--mem=%.0fG", ceil(mib / 1024));
    else
        memory_append(request, " ", "--mem=%.0fM", ceil(mib / 64) * 64);
}

struct advice advice_make(const struct job *job, const struct findings *findings)
{
    const struct run *run = &job->whole;
    struct advice advice = {0};
    double cores = 1, minutes = ceil(run_seconds(run) * headroom / MINUTE);
    size_t gpus = run->working_gpu_count ? run->working_gpu_count : run->used_gpu_count;

    if (!run->tree_count || run_seconds(run) < SHORTEST_TO_ADVISE ||
        (advice.remark = find_doubt(job, findings)))
        return advice;
    for (size_t i = 0; i < run->tree_count; i++)
        cores = fmax(cores, run->trees[i].needed_cores);
    /* --mem is for a node, and so right only while the ranks are placed as they were. */
    if (job->host_count)
        memory_append(&advice.request, " ", "--nodes=%zu", job->host_count);
    memory_append(&advice.request, " ", "--ntasks=%zu --cpus-per-task=%.0f", run->tree_count,
                  cores);
    add_memory(&advice.request, job);
    if (gpus)
        memory_append(&advice.request, " ", "--gpus=%zu", gpus);
    memory_append(&advice.request, " ", "--time=%.0f:%02.0f:00", floor(minutes / 60),
                  fmod(minutes, 60));
    advice.remark =
        memory_format(run->tree_count > 1 ? "cores for each rank, memory for each node%s"
                                          : "for one task on one node%s",
                      gpus && run->tree_count > 1 ? ", GPUs for the whole job" : "");
    if (gpus < run->job_gpu_count && gpus)
        memory_append(&advice.remark, "; ", "%zu of its %zu GPUs did no work",
                      run->job_gpu_count - gpus, run->job_gpu_count);
    return advice;
}
