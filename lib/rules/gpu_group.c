#include "rules/gpu_group.h"

#include "base/memory.h"
#include "rules/conditions.h"

/* GPUs are told of together if their times differ by no more than this share. */
static const double alike = 0.1;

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

void gpu_group_add_keys(const struct gpu_group *group, struct finding *finding)
{
    for (size_t i = 0; i < group->count; i++)
        finding_add_key(finding, "gpu", group->gpus[i]->name);
}

static double holds_on_average(const struct run *run, size_t bin, const void *subject)
{
    const struct gpu_group *group = subject;
    double sum = 0;

    for (size_t i = 0; i < group->count; i++)
        sum += fmax(group->holds(run, bin, group->gpus[i]), 0);
    return sum / (double)group->count;
}

static double *seconds_of_each(const struct run *run, condition *holds)
{
    double *seconds = memory_new(run->gpu_count + 1, sizeof *seconds);

    for (size_t at = 0; at < run->gpu_count; at++) {
        if (!run->gpus[at].is_used)
            continue;
        struct episode own = episode_find(run, holds, &run->gpus[at], 0);

        seconds[at] = episode_matters(run, own.seconds) ? own.seconds : 0;
        episode_free(&own);
    }
    return seconds;
}

/* For how long a condition holds for both of two GPUs. */
static double seconds_together(const struct run *run, condition *holds, size_t one, size_t other)
{
    double seconds = 0;

    for (size_t bin = 0; bin < run->grid.count; bin++)
        seconds += fmin(fmax(holds(run, bin, &run->gpus[one]), 0),
                        fmax(holds(run, bin, &run->gpus[other]), 0)) *
                   period_seconds(grid_bin(&run->grid, bin));
    return seconds;
}

bool gpu_group_next(struct gpu_group *group, const struct run *run, condition *holds)
{
    double *seconds = group->seconds ? group->seconds : seconds_of_each(run, holds);
    size_t leader = 0;

    gpu_group_free(group);
    *group = (struct gpu_group){.holds = holds, .seconds = seconds};
    for (size_t at = 0; at < run->gpu_count; at++)
        leader = seconds[at] > seconds[leader] ? at : leader;
    double least = (1 - alike) * seconds[leader];

    for (size_t at = 0; at < run->gpu_count && least > 0; at++) {
        if (at != leader &&
            (seconds[at] < least || seconds_together(run, holds, leader, at) < least))
            continue;
        gpu_group_add(group, &run->gpus[at]);
        seconds[at] = 0;
    }
    if (group->count)
        group->episode = episode_find(run, holds_on_average, group, 0);
    else
        free(seconds);
    return group->count > 0;
}

struct gpu_delay gpu_group_find_delay(const struct gpu_group *group, const struct run *run)
{
    struct gpu_delay delay = {.meanwhile = ""};

    if (episode_share(&group->episode, run, waits_for_disk) >= 0.6 &&
        is_blocked_during(&group->episode, run)) {
        delay.meanwhile = ", while the CPUs waited for a disk";
        delay.advice = "Read ahead in the background, or copy the data to a faster disk first.";
    } else if (episode_share(&group->episode, run, is_crowded) >= 0.6) {
        delay.meanwhile = ", while processes outside the job took its cores";
        delay.advice = CROWDED_ADVICE;
    } else if (episode_share(&group->episode, run, uses_one_core) >= 0.6) {
        delay.meanwhile = ", while one core was saturated";
        delay.advice =
            "Run that part on several cores or on the GPU, or keep its result for the next run.";
    }
    return delay;
}

void gpu_group_free(struct gpu_group *group)
{
    free(group->gpus);
    free(group->name);
    episode_free(&group->episode);
}
