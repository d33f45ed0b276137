#include "rules/gpu_group.h"

#include "base/memory.h"

void gpu_group_add(struct gpu_group *group, const struct gpu *gpu)
{
    *APPEND(group->gpus, group->count) = gpu;
    free(group->name);
    group->name = memory_format("GPU%s", group->count > 1 ? "s" : "");
    for (size_t i = 0; i < group->count; i++)
        memory_append(&group->name,
                      !i                     ? " "
                      : i + 1 < group->count ? ", "
                                             : " and ",
                      "%s", group->gpus[i]->name);
}

static double holds_on_average(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu_group *group = subject;
    double sum = 0;

    for (size_t i = 0; i < group->count; i++)
        sum += fmax(group->holds(run, bin, group->gpus[i]), 0);
    return sum / (double)group->count;
}

bool gpu_group_find(struct gpu_group *group, const struct run *run, condition *holds)
{
    *group = (struct gpu_group){.holds = holds};
    for (size_t at = 0; at < run->gpu_count; at++) {
        if (!run->gpus[at].is_used)
            continue;
        struct episode own = episode_find(run, holds, &run->gpus[at], 0);

        if (episode_matters(run, own.seconds))
            gpu_group_add(group, &run->gpus[at]);
        episode_free(&own);
    }
    if (group->count)
        group->episode = episode_find(run, holds_on_average, group, 0);
    return group->count > 0;
}

void gpu_group_free(struct gpu_group *group)
{
    free(group->gpus);
    free(group->name);
    episode_free(&group->episode);
}
