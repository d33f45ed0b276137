#include "rules/rules.h"

/* The kernel kills the largest process of a cgroup, which may be a neighbour's. */
static bool was_spared(const struct run *run)
{
    return facts_number(run->facts, "format") >= 5 && facts_number(run->facts, "status") < 128 &&
           run_figure(run, FIGURE_PEAK) < run->limit_mib / 10;
}

static void check(struct findings *findings, const struct run *run)
{
    const char *victim = facts_text(run->facts, "oom_victim");
    size_t fullest = 0;

    if (!victim && (!(run->oom_kills >= 1) || was_spared(run)))
        return;
    for (size_t bin = 0; bin < run->grid.count; bin++)
        if (run_mean(run, METRIC_CGROUP_MIB, bin) >
            fmax(run_mean(run, METRIC_CGROUP_MIB, fullest), 0))
            fullest = bin;
    AUTO_FREE char *killed = victim ? memory_format(run->oom_kills > 1 ? "%s and %.0f more" : "%s",
                                                    victim, run->oom_kills - 1)
                                    : memory_format("%.0f process%s in the job's cgroup",
                                                    run->oom_kills, run->oom_kills > 1 ? "es" : "");
    struct finding *finding = findings_add(
        findings, run, NULL, facts_number(run->facts, "status") > 0 ? run_seconds(run) : NAN,
        "The kernel killed %s for lack of memory; the job had up to %s of %s, %s", killed,
        humanize_mib(run_figure(run, FIGURE_PEAK)).text,
        humanize_mib(fmin(run->limit_mib, run->machine_mib)).text,
        run->limit_mib < run->machine_mib ? "the limit of its cgroup" : "all that the machine has");

    blame_others_memory(finding, run, fullest);
}

const struct rule out_of_memory_rule = {"out-of-memory", OF_MACHINE, check,
                                        .advice = "Ask for more memory, or hold less at a time."};
