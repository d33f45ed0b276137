
#include "rules/rules.h"

static void add_growth(struct findings *findings, const struct run *run, const char *whose,
                       const struct growth *growth)
{
    size_t bin = grid_find(&run->grid, growth->period.end);
    double in_cgroup = run_mean(run, METRIC_SPARE_MIB, bin);
    double in_machine = run->machine_mib - run_mean(run, METRIC_USED_MIB, bin);
    bool limited = in_cgroup < in_machine || (isnan(in_machine) && in_cgroup >= 0);
    AUTO_FREE char *limit =
        memory_format(limited ? "the limit of %s" : "the machine's %s",
                      humanize_mib(limited ? run->limit_mib : run->machine_mib).text);
    double together = 0;

    for (size_t i = 0; i < run->tree_count; i++)
        together += run->trees[i].growth.mib_per_s;
    leak_add(findings, run, whose, growth,
             (limited ? in_cgroup : in_machine) / fmax(together, growth->mib_per_s), limit);
}

static void check(struct findings *findings, const struct run *run)
{
    struct growth growth = growth_find(&run->tracks[METRIC_USED_MIB], &run->grid, run->period);

    if (!run->tree_count && growth.mib_per_s > 0)
        add_growth(findings, run, "The machine's memory in use", &growth);
    for (size_t at = 0; at < run->tree_count; at++) {
        const struct tree *tree = &run->trees[at];

        if (!(tree->growth.mib_per_s > 0))
            continue;
        AUTO_FREE char *whose = tree->rank ? memory_format("The memory of rank %s", tree->rank)
                                           : memory_format("The job's memory");

        if (tree->grower)
            memory_append(&whose, "", ", most of all in %s,", tree->grower);
        add_growth(findings, run, whose, &tree->growth);
    }
}

const struct rule memory_growth_rule = {"memory-growth", OF_MACHINE, check, .advice = LEAK_ADVICE};
