
#include "rules/rules.h"

static void add_growth(struct findings *findings, const struct run *run, const char *whose,
                       const struct growth *growth)
{
    size_t bin = grid_find(&run->grid, growth->period.end);
    double in_cgroup = run_mean(run, METRIC_SPARE_MIB, bin);
    double in_machine = run->machine_mib - run_mean(run, METRIC_USED_MIB, bin);
    double in_ulimit = run_mean(run, METRIC_ULIMIT_SPARE_MIB, bin);
    /* Slurm may have a limit that no cgroup shows. */
    double in_limit =
        isnan(in_cgroup) ? run->limit_mib - run_mean(run, METRIC_JOB_MIB, bin) : in_cgroup;
    double room = fmin(fmin(in_limit, in_ulimit), in_machine);
    const struct tree *limited = room == in_ulimit ? run_ulimited_tree(run) : NULL;
    AUTO_FREE char *limit =
        memory_format(limited || room == in_limit ? "the limit of %s%s" : "the machine's %s%s",
                      humanize_mib(limited            ? limited->ulimit_mib
                                   : room == in_limit ? run->limit_mib
                                                      : run->machine_mib)
                          .text,
                      limited ? " (ulimit)" : "");
    double together = 0;

    for (size_t i = 0; i < run->tree_count; i++)
        together += run->trees[i].growth.mib_per_s;
    leak_add(findings, run, whose, growth,
             growth->is_freed ? NAN : room / fmax(together, growth->mib_per_s), limit);
}

static void check(struct findings *findings, const struct run *run)
{
    struct growth growth = growth_find(&run->tracks[METRIC_USED_MIB], &run->grid, run->period);

    if (!run->tree_count && growth.mib_per_s > 0)
        add_growth(findings, run, "The machine's memory in use", &growth);
    FOR_EACH (tree, run->trees, run->tree_count) {
        if (!(tree->growth.mib_per_s > 0) || (tree->growth.is_freed && has_ended_well(run)))
            continue;
        AUTO_FREE char *whose = tree->rank ? memory_format("The memory of rank %s", tree->rank)
                                           : memory_format("The job's memory");

        if (tree->grower)
            memory_append(&whose, "", ", most of all in %s,", tree->grower);
        /* As many more processes explain the growth. */
        bool is_by_processes = !tree->grower && tree->last_processes >= tree->first_processes + 3 &&
                               tree->last_processes >= 1.3 * tree->first_processes;

        if (is_by_processes)
            memory_append(&whose, "", ", as %.0f processes became %.0f,", tree->first_processes,
                          tree->last_processes);
        add_growth(findings, run, whose, &tree->growth);
        finding_add_key(findings_last(findings), "rank", tree->rank);
        if (is_by_processes)
            findings_last(findings)->advice =
                "If so many are not meant to run at once, limit their number, or end those that are done.";
    }
}

const struct rule memory_growth_rule = {"memory-growth", OF_MACHINE, check, .advice = LEAK_ADVICE};
