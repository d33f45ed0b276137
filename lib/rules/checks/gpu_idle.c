#include "rules/gpu_group.h"
#include "rules/rules.h"

static void add_group(struct findings *findings, const struct run *run,
                      const struct gpu_group *group)
{
    const char *meanwhile = "", *advice = findings->rule->advice;

    if (episode_share(&group->episode, run, waits_for_disk) >= 0.6 &&
        is_blocked_during(&group->episode, run)) {
        meanwhile = ", while the CPUs waited for a disk";
        advice = "Read ahead in the background, or copy the data to a faster disk first.";
    } else if (episode_share(&group->episode, run, is_crowded) >= 0.6) {
        meanwhile = ", while processes outside the job took its cores";
        advice = CROWDED_ADVICE;
    } else if (episode_share(&group->episode, run, uses_one_core) >= 0.6) {
        meanwhile = ", while one core was saturated";
        advice =
            "Run that part on several cores or on the GPU, or keep its result for the next run.";
    }
    findings_add(findings, run, &group->episode, gpu_group_seconds(group, run), "%s idle %s%s",
                 group->name, group->episode.phrase, meanwhile)
        ->advice = advice;
}

static void check(struct findings *findings, const struct run *run)
{
    for (struct gpu_group group = {0}; gpu_group_next(&group, run, gpu_is_idle);)
        add_group(findings, run, &group);
}

const struct rule gpu_idle_rule = {
    "gpu-idle", OF_MACHINE, check,
    .advice = "See what the program does then, and overlap it with work on the GPU."};
