#include "analysis/job.h"

#include "analysis/humanize.h"
#include "analysis/run_loader.h"
#include "base/memory.h"
#include "runs/logs.h"
#include "runs/open.h"
#include "runs/redact.h"
#include "runs/run_output.h"

static struct host *add_host(struct job *job, const struct run *run, const char *name)
{
    struct host *host = APPEND(job->hosts, job->host_count);

    *host = (struct host){name, job->whole.tree_count, run->tree_count, .cores = run->cores};
    for (enum figure figure = 0; figure < FIGURES; figure++)
        host->figures[figure] =
            figure_kinds[figure].measure >= OF_LEVEL ? run_figure(run, figure) : NAN;
    host->figures[FIGURE_CORES] *= run_seconds(run) / run_seconds(&job->whole);
    host->safe_mib = run_safe_mib(run);
    return host;
}

bool job_open(struct job *job, char *const *paths, const struct operand_options *options)
{
    *job = (struct job){0};
    return operand_open(&job->operand, paths, options, true) &&
           (job->operand.type != OPERAND_FILES || logs_keep(&job->operand));
}

struct host_reading {
    struct job *job;
    host_visitor *visit;
    void *context;
};

/* A host that cannot be read has been reported, and must not cost the report of all others. */
static void read_host(struct operand *machine, void *context)
{
    const struct host_reading *reading = context;
    struct job *job = reading->job;
    struct run run;

    if (run_load(&run, machine, &job->marks, &job->listeners)) {
        struct host *host = add_host(job, &run, machine->host);

        gpu_rows_add(&job->gpus, &run, host->name);
        if (reading->visit)
            reading->visit(&run, host, reading->context);
        run_absorb(&job->whole, &run);
    } else {
        machine->is_partial = true;
    }
    run_free(&run);
}

bool job_read(struct job *job, host_visitor *visit, void *context)
{
    operand_redact(&job->operand);
    run_marks_load(&job->operand, &job->marks);
    if (!run_load(&job->whole, &job->operand, &job->marks, &job->listeners))
        return false;
    gpu_rows_add(&job->gpus, &job->whole, NULL);
    logs_visit_hosts(&job->operand, read_host, &(struct host_reading){job, visit, context});
    return true;
}

void job_tabulate_hosts(const struct job *job, struct table *table, bool in_words)
{
    table_add_columns(
        table,
        "host ranks_count cores_count used_cores_count peak_mib gpu_util_pct gpu_energy_j findings_count");
    for (size_t at = 0; at < job->host_count; at++) {
        const struct host *host = &job->hosts[at];
        const double figures[] = {(double)host->tree_count,       host->cores,
                                  host->figures[FIGURE_CORES],    host->figures[FIGURE_PEAK],
                                  host->figures[FIGURE_GPU_UTIL], host->figures[FIGURE_ENERGY],
                                  (double)host->finding_count};

        table_add_text(table, host->name);
        humanize_add_figures(table, figures, COUNT(figures), in_words);
    }
}

const char *job_host_of(const struct job *job, size_t tree)
{
    for (size_t i = 0; i < job->host_count; i++)
        if (tree - job->hosts[i].first_tree < job->hosts[i].tree_count)
            return job->hosts[i].name;
    return NULL;
}

void job_tabulate_ranks(const struct job *job, struct table *table, bool in_words)
{
    table_add_columns(
        table,
        "rank host duration_s cpu_s peak_mib read_mib written_mib rchar_mib wchar_mib mpi_pct");
    for (size_t i = 0; i < job->whole.tree_count; i++) {
        const struct tree *tree = &job->whole.trees[i];
        const struct rank *rank =
            tree->rank ? activity_find_rank(&job->whole.activity, tree->rank) : NULL;
        const double figures[] = {period_seconds(tree->period),
                                  tree->cpu_seconds,
                                  tree->peak_mib,
                                  tree->read_mib,
                                  tree->written_mib,
                                  tree->rchar_mib,
                                  tree->wchar_mib,
                                  100 * rank_mpi_share(rank)};

        if (!tree->rank)
            continue;
        table_add_text(table, tree->rank);
        table_add_text(table, job_host_of(job, i));
        humanize_add_figures(table, figures, COUNT(figures), in_words);
    }
}

void job_free(struct job *job)
{
    free(job->hosts);
    gpu_rows_free(&job->gpus);
    run_free(&job->whole);
    marks_free(&job->marks);
    operand_close(&job->operand);
}
