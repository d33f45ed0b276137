#include "record/forecast.h"

#include <math.h>
#include <unistd.h>

#include "base/command.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/stamp.h"

/* Bytes: two rows of the tree, and what the logs beside it have of one process. */
constexpr int TREE_SAMPLE = 2 * 150 + 180;

/* NVIDIA's driver has a folder for each. nvidia-smi would know better, but may take seconds. */
static double count_gpus(void)
{
    AUTO_FREE char **gpus = folder_list("/proc/driver/nvidia/gpus");

    return fmax((double)command_count(gpus), 1);
}

/* A collector that goes by TRUN_SECONDS takes no more than one sample a second. */
static double bytes_a_second(const struct collector *collector, double interval)
{
    const double *bytes = collector->bytes;

    return (bytes[0] + bytes[1] * (double)sysconf(_SC_NPROCESSORS_ONLN) +
            (bytes[2] > 0 ? bytes[2] * count_gpus() : 0)) /
           (strstr(collector->command, "TRUN_SECONDS") ? ceil(interval) : interval);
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
    double rate = plan->tree && (plan->command || plan->pid) ? TREE_SAMPLE * ranks / interval : 0;
    bool has_unknown = false;

    FOR_EACH (each, plan->collectors.all, plan->collectors.count) {
        double more = bytes_a_second(each, interval);

        if (each->role == COLLECTOR_ONCE || each->role == COLLECTOR_HELPER ||
            each->role == COLLECTOR_WHOLE ||
            (each->role == COLLECTOR_FINE && plan->interval % NANOS == 0))
            continue;
        has_unknown |= more <= 0;
        rate += more * (each->role == COLLECTOR_BESIDE ? ranks : 1);
    }
    return memory_format("about %g MB a day%s%s%s", megabytes_a_day(rate),
                         plan->launch.name ? " on each node" : "",
                         plan_copies_output(plan) ? ", plus the output" : "",
                         has_unknown ? ", plus your own collectors' logs" : "");
}
