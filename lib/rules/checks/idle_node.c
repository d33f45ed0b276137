
#include "rules/rules.h"

constexpr int HOSTS_NAMED = 4;

/* What a host did after the logs of its ranks had stopped is not known. */
static bool is_idle(const struct run *run, const struct host *host, double busiest)
{
    return busiest >= 0.3 && host->figures[FIGURE_CORES] <= fmin(busiest / 10, 0.25) &&
           !(host->figures[FIGURE_GPU_UTIL] >= 5) &&
           !(host->tree_count && run->trees[host->first_tree].is_cut);
}

/* Hosts are held against the busiest, not the median: it is common for a job to run on only one. */
static void check(struct findings *findings, const struct run *run)
{
    const struct job *job = findings->job;
    double busiest = 0, most = 0;
    size_t idle = 0;
    AUTO_FREE char *names = NULL;

    for (size_t i = 0; i < job->host_count; i++)
        busiest = fmax(busiest, job->hosts[i].figures[FIGURE_CORES]);
    for (size_t i = 0; i < job->host_count && episode_matters(run, run_seconds(run)); i++) {
        if (!is_idle(run, &job->hosts[i], busiest))
            continue;
        if (idle++ < HOSTS_NAMED)
            memory_append(&names, ", ", "%s", job->hosts[i].name);
        most = fmax(most, job->hosts[i].figures[FIGURE_CORES]);
        job->hosts[i].finding_count++;
    }
    if (idle > HOSTS_NAMED)
        memory_append(&names, " ", "and %zu more", idle - HOSTS_NAMED);
    if (!idle)
        return;
    findings_add(findings, run, NULL, run_seconds(run) * (double)idle / (double)job->host_count,
                 "%s %s idle: the job used %s%s cores there on average, and %s on its busiest host",
                 names, idle > 1 ? "were" : "was", idle > 1 ? "up to " : "",
                 humanize_number(most).text, humanize_number(busiest).text);
    FOR_EACH (host, job->hosts, job->host_count)
        if (is_idle(run, host, busiest))
            finding_add_key(findings_last(findings), "host", host->name);
}

const struct rule idle_node_rule = {
    "idle-node", OF_JOB, check,
    .advice =
        "Ask for fewer nodes, or check how the launcher places the ranks and what they get to do."};
