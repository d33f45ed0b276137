#include "collect/forecast.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"
#include "base/stamp.h"
#include "collect/pace.h"
#include "process/proc.h"

enum { TREE_ROW = 130 /* bytes */ };

/* The bytes of one interval, where a first sample does not show them: it has not come yet, or is
 * whole while later ones have only what has changed, or goes to several logs. */
static const struct {
    const char *kind;
    double fixed, per_cpu, per_gpu;
} usual_samples[] = {
    {"sys_util", 200, 97, 0},   {"sys_mem", 190, 0, 0},  {"io", 300, 0, 0},
    {"interrupts", 250, 90, 0}, {"counters", 140, 0, 0}, {"gpu_detail", 0, 0, 950},
};

/* Each GPU has a row in a sample of the log "gpu", which starts with its index. */
static bool count_gpu(struct text line, void *context)
{
    double *count = context;
    struct text index;

    if (!text_split(&line, ',', &index) || !text_is_digits(index))
        return true;
    if (proc_number(index) < *count)
        return false;
    ++*count;
    return true;
}

static double count_gpus(const struct run_folder *node)
{
    char *path = run_folder_file(node, "gpu");
    double count = 0;

    proc_each((struct proc_file){node->path, basename(path), NULL}, '\n', count_gpu, &count);
    free(path);
    return count;
}

static double bytes_of_sample(const char *kind, const struct run_folder *node)
{
    for (size_t i = 0; i < COUNT(usual_samples); i++)
        if (strcmp(kind, usual_samples[i].kind) == 0)
            return usual_samples[i].fixed +
                   usual_samples[i].per_cpu * (double)sysconf(_SC_NPROCESSORS_ONLN) +
                   (usual_samples[i].per_gpu > 0 ? usual_samples[i].per_gpu * count_gpus(node) : 0);
    char *prefix = memory_format("%s_", kind);
    double first = pace_measure(node->path, prefix);

    free(prefix);
    return first;
}

/* In two digits. */
static double megabytes_a_day(double bytes_of_interval, const struct plan *plan)
{
    double megabytes = bytes_of_interval * DAY / (double)plan->interval / 1e6;
    double unit = pow(10, floor(log10(megabytes)) - 1);

    return megabytes > 0 ? unit * round(megabytes / unit) : 0;
}

void forecast_say(const struct plan *plan, const struct places *places)
{
    bool has_tree = plan->tree && (plan->command || plan->pid);
    double ranks = (double)plan->launch.local_ranks, bytes = has_tree ? 2 * TREE_ROW * ranks : 0;
    char *more = NULL;

    for (size_t i = 0; i < plan->collectors.count; i++) {
        const struct collector *each = &plan->collectors.all[i];

        if (each->role == COLLECTOR_STEADY || each->role == COLLECTOR_BESIDE)
            bytes += bytes_of_sample(each->kind, &places->node) *
                     (each->role == COLLECTOR_BESIDE ? ranks : 1);
    }
    if (has_tree)
        memory_append(&more, "", ", plus %g MB for each further process",
                      megabytes_a_day(TREE_ROW, plan));
    if (plan->command && !plan->no_output)
        memory_append(&more, "", ", %s %s of what the command prints", more ? "and" : "plus",
                      plan->stamped ? "two copies" : "a copy");
    report("recording to %s: about %g MB a day%s%s", places->job.path, megabytes_a_day(bytes, plan),
           plan->launch.name ? " on each node" : "", more ? more : "");
    free(more);
}
