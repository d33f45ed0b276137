#include "analysis/job.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/rules.h"
#include "base/memory.h"

enum { HOSTS_NAMED = 3 };

/* The findings of one rule on all hosts. They are told as the worst of them. */
struct alike {
    struct finding worst;
    const char *host;
    const char **hosts; /* that one too */
    size_t host_count;
};

struct gathering {
    struct alike *rules;
    size_t count;
};

static void gather(struct gathering *gathering, struct finding *finding, const char *host)
{
    size_t at = 0;

    while (at < gathering->count && strcmp(gathering->rules[at].worst.rule, finding->rule) != 0)
        at++;
    if (at == gathering->count)
        (void)APPEND(gathering->rules, gathering->count);
    struct alike *alike = &gathering->rules[at];
    bool is_worse =
        !alike->host || finding->lost > alike->worst.lost || finding->rate > alike->worst.rate;

    if (!alike->host_count || alike->hosts[alike->host_count - 1] != host)
        *APPEND(alike->hosts, alike->host_count) = host;
    if (is_worse) {
        struct finding former = alike->worst;

        alike->worst = *finding;
        alike->host = host;
        *finding = former;
    }
}

static void tell(struct findings *findings, struct alike *alike)
{
    char *text = memory_format("On %s: %s", alike->host, alike->worst.text);
    size_t named = 0, others = alike->host_count - 1;

    for (size_t i = 0; i < alike->host_count && named < HOSTS_NAMED; i++)
        if (alike->hosts[i] != alike->host)
            memory_append(&text, named++ ? ", " : " Likewise on ", "%s", alike->hosts[i]);
    if (others > named)
        memory_append(&text, " ", "and %zu more", others - named);
    memory_append(&text, "", "%s", others ? "." : "");
    free(alike->worst.text);
    free(alike->hosts);
    alike->worst.text = text;
    *APPEND(findings->all, findings->count) = alike->worst;
}

/* Only one host's tracks are in memory at a time. */
static bool add_host(struct job *job, struct gathering *gathering, const char *folder,
                     const char *name)
{
    char *path = memory_format("%s/hosts/%s", folder, name),
         *marks = memory_format("%s/marks.tsv", folder);
    struct findings findings = {0};
    struct run run;
    bool ok = run_load(&run, (char *[]){path, access(marks, F_OK) == 0 ? marks : NULL, NULL});

    if (ok) {
        struct host *host = APPEND(job->hosts, job->host_count);

        findings_check(&findings, &run);
        *host = (struct host){
            .name = memory_format("%s", name),
            .first_tree = job->whole.tree_count,
            .tree_count = run.tree_count,
            .cores = run.cores,
            .used_cores = run_extent(&run, run_cores(&run)).integral / run_seconds(&job->whole),
            .peak_mib = run_peak_mib(&run),
            .gpu_util_pct = extent_mean(run_extent(&run, &run.tracks[TRACK_GPU_UTIL_PCT])),
            .gpu_joules = extent_integral(run_extent(&run, &run.tracks[TRACK_GPU_WATTS])),
            .finding_count = findings.count,
        };
        for (size_t i = 0; i < findings.count; i++)
            gather(gathering, &findings.all[i], host->name);
        run_absorb(&job->whole, &run);
    }
    findings_free(&findings);
    run_free(&run);
    free(marks);
    free(path);
    return ok;
}

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

/* A host that cannot be read has been reported, and must not cost the report of all others. */
static void add_hosts(struct job *job, const char *folder)
{
    char *hosts = memory_format("%s/hosts", folder);
    struct dirent **entries = NULL;
    struct gathering gathering = {0};

    for (int i = 0, count = scandir(hosts, &entries, is_visible, versionsort); i < count; i++) {
        job->is_partial |= !add_host(job, &gathering, folder, entries[i]->d_name);
        free(entries[i]);
    }
    for (size_t i = 0; i < gathering.count; i++)
        tell(&job->findings, &gathering.rules[i]);
    free(gathering.rules);
    free(entries);
    free(hosts);
}

bool job_load(struct job *job, char *const *paths, const struct staging_options *options,
              double stall_seconds)
{
    struct staging staging = {0};

    *job = (struct job){.findings.stall_seconds = stall_seconds};
    if (!paths[1] && !staging_begin(&staging, paths[0], options))
        return false;
    char *const staged[] = {staging.folder, NULL};

    paths = staging.folder ? staged : paths;
    job->is_partial = staging.is_partial;
    bool ok = run_load(&job->whole, paths);

    if (ok && !paths[1])
        add_hosts(job, paths[0]);
    if (ok && !job->host_count)
        findings_check(&job->findings, &job->whole);
    if (ok) {
        rules_for_progress(&job->findings, &job->whole);
        rules_for_parts(job);
        findings_sort(&job->findings);
    }
    staging_end(&staging);
    return ok;
}

static void add_figures(struct table *table, const double *figures, size_t count, bool in_words)
{
    for (size_t i = 0; i < count; i++) {
        if (in_words)
            table_add_figure(
                table,
                humanize_column(table->names[table->cell_count % table->column_count], figures[i])
                    .text);
        else
            table_add_number(table, figures[i], 5);
    }
}

void job_tabulate_hosts(const struct job *job, struct table *table, bool in_words)
{
    table_add_columns(
        table,
        "host ranks_count cores_count used_cores_count peak_mib gpu_util_pct gpu_energy_j findings_count");
    for (size_t at = 0; at < job->host_count; at++) {
        const struct host *host = &job->hosts[at];

        const double figures[] = {
            (double)host->tree_count, host->cores,      host->used_cores,           host->peak_mib,
            host->gpu_util_pct,       host->gpu_joules, (double)host->finding_count};

        table_add_text(table, host->name);
        add_figures(table, figures, COUNT(figures), in_words);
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
    table_add_columns(table, "rank host duration_s cpu_s peak_mib read_mib written_mib");
    for (size_t i = 0; i < job->whole.tree_count; i++) {
        const struct tree *tree = &job->whole.trees[i];
        const double figures[] = {period_seconds(tree->period), tree->cpu_seconds, tree->peak_mib,
                                  tree->read_mib, tree->written_mib};

        if (!tree->rank)
            continue;
        table_add_text(table, tree->rank);
        table_add_text(table, job_host_of(job, i));
        add_figures(table, figures, COUNT(figures), in_words);
    }
}

void job_free(struct job *job)
{
    for (size_t i = 0; i < job->host_count; i++)
        free(job->hosts[i].name);
    free(job->hosts);
    findings_free(&job->findings);
    run_free(&job->whole);
}
