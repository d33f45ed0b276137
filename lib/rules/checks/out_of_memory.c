#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    size_t fullest = 0;

    if (!(run->oom_kills >= 1))
        return;
    for (size_t bin = 0; bin < run->grid.count; bin++)
        if (run_mean(run, METRIC_CGROUP_MIB, bin) >
            fmax(run_mean(run, METRIC_CGROUP_MIB, fullest), 0))
            fullest = bin;
    struct finding *finding = findings_add(
        findings, run, NULL, facts_number(run->facts, "status") > 0 ? run_seconds(run) : NAN,
        "The kernel killed %.0f process%s in the job's cgroup for lack of memory; the job had up to %s of %s",
        run->oom_kills, run->oom_kills > 1 ? "es" : "",
        humanize_mib(run_figure(run, FIGURE_PEAK)).text,
        humanize_mib(fmin(run->limit_mib, run->machine_mib)).text);

    blame_others_memory(finding, run, fullest);
}

const struct rule out_of_memory_rule = {"out-of-memory", OF_MACHINE, check,
                                        .advice = "Ask for more memory, or hold less at a time."};
