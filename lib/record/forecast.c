#include "record/forecast.h"

#include <dirent.h>
#include <math.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/stamp.h"

enum { TREE_ROW = 130 /* bytes */ };

/* The bytes of one sample. Some logs are written no more than once a second. */
static const struct usual_sample {
    const char *kind;
    double fixed, per_cpu, per_gpu;
    bool in_whole_seconds;
} usual_samples[] = {
    {"sys_util", 200, 97, 0, true}, {"cpu_fine", 200, 98, 0, false},
    {"sys_mem", 190, 0, 0, true},   {"memory_fine", 194, 0, 0, false},
    {"io", 300, 0, 0, false},       {"interrupts", 250, 90, 0, false},
    {"counters", 140, 0, 0, false}, {"gpu_detail", 0, 0, 950, true},
};

/* NVIDIA's driver has a folder for each. nvidia-smi would know better, but may take seconds. */
static double count_gpus(void)
{
    DIR *folder = opendir("/proc/driver/nvidia/gpus");
    double count = 0;

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += *entry->d_name != '.';
    if (folder)
        closedir(folder);
    return fmax(count, 1);
}

/* NaN for a kind of log that is not known here. */
static double bytes_a_second(const char *kind, double interval)
{
    for (const struct usual_sample *usual = usual_samples;
         usual < usual_samples + COUNT(usual_samples); usual++)
        if (strcmp(kind, usual->kind) == 0)
            return (usual->fixed + usual->per_cpu * (double)sysconf(_SC_NPROCESSORS_ONLN) +
                    (usual->per_gpu > 0 ? usual->per_gpu * count_gpus() : 0)) /
                   (usual->in_whole_seconds ? ceil(interval) : interval);
    return NAN;
}

/* In two digits. */
static double megabytes_a_day(double rate)
{
    double megabytes = rate * DAY / 1e6;
    double unit = pow(10, floor(log10(megabytes)) - 1);

    return megabytes > 0 ? unit * round(megabytes / unit) : 0;
}

char *forecast_describe(const struct plan *plan)
{
    double interval = (double)plan->interval / NANOS, ranks = (double)plan->launch.local_ranks;
    double rate = plan->tree && (plan->command || plan->pid) ? 2 * TREE_ROW * ranks / interval : 0;
    bool has_unknown = false;

    for (size_t i = 0; i < plan->collectors.count; i++) {
        const struct collector *each = &plan->collectors.all[i];
        double more = bytes_a_second(each->kind, interval);

        if (each->role == COLLECTOR_ONCE || each->role == COLLECTOR_WHOLE ||
            (each->role == COLLECTOR_FINE && plan->interval % NANOS == 0))
            continue;
        has_unknown |= isnan(more);
        rate += isnan(more) ? 0 : more * (each->role == COLLECTOR_BESIDE ? ranks : 1);
    }
    return memory_format("about %g MB a day%s%s%s", megabytes_a_day(rate),
                         plan->launch.name ? " on each node" : "",
                         plan->command && !plan->no_output ? ", plus the output" : "",
                         has_unknown ? ", plus your own collectors' logs" : "");
}
