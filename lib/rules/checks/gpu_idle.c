#include "rules/gpu_group.h"
#include "rules/rules.h"

static void add_group(struct findings *findings, const struct run *run,
                      const struct gpu_group *group)
{
    struct gpu_delay delay = gpu_group_find_delay(group, run);

    findings_add(findings, run, &group->episode, gpu_group_seconds(group, run), "%s idle %s%s",
                 group->name, group->episode.phrase, delay.meanwhile)
        ->advice = delay.advice ? delay.advice : findings->rule->advice;
    gpu_group_add_keys(group, findings_last(findings));
}

static void check(struct findings *findings, const struct run *run)
{
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, gpu_is_idle);)
        add_group(findings, run, &group);
}

const struct rule gpu_idle_rule = {
    "gpu-idle", OF_MACHINE, check, .folds_under = "gpu-starved",
    .advice = "See what the program does then, and overlap it with work on the GPU."};
