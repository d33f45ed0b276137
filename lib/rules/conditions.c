#include "rules/conditions.h"

#include "analysis/humanize.h"
#include "analysis/run_breakdown.h"
#include "base/memory.h"

double uses_one_core(const struct run *run, size_t bin, const void *subject)
{
    double cores = run_mean(run, METRIC_JOB_CORES, bin);
    double busiest = run->tree_count ? track_peak(&run->tracks[METRIC_BUSIEST_PROCESS], bin)
                                     : run_mean(run, METRIC_BUSIEST_PCT, bin) / 100;
    /* The machine's own load has its background, which grows with its size. */
    double most = run->tree_count ? 1.15 : 1.25 + 0.03 * run->cores;

    (void)subject;
    return busiest >= 0.85 && cores >= 0.85 && cores <= most;
}

/* The kernel books I/O wait to idle CPUs, whoever waits; so the job must have used a disk then. */
double waits_for_disk(const struct run *run, size_t bin, const void *subject)
{
    double waiting = cores_of_pct(run, run_mean(run, METRIC_IOWAIT_PCT, bin));

    (void)subject;
    return waiting >= 0.25 && waiting >= run_mean(run, METRIC_JOB_CORES, bin) / 2 &&
           !(run_mean(run, METRIC_JOB_DISK_MIB_PER_S, bin) < 0.05);
}

bool has_ended_well(const struct run *run)
{
    return facts_number(run->facts, "status") == 0 && facts_is(run->facts, "state", "finished");
}

bool is_at_work(const struct run *run, size_t bin)
{
    return !(run_mean(run, METRIC_JOB_CORES, bin) < 0.02 * (double)run->tree_count) ||
           run_mean(run, METRIC_JOB_IO_MIB_PER_S, bin) >= 0.001 ||
           (run->used_gpu_count && track_peak(&run->tracks[METRIC_GPU_UTIL_PCT], bin) > 0);
}

const struct holdup *longest_holdup(const struct run *run, enum holdup_kind kind)
{
    const struct holdup *longest = NULL;

    FOR_EACH (holdup, run->activity.holdups, run->activity.holdup_count)
        if (holdup->kind == kind && episode_matters(run, holdup->seconds) &&
            holdup->waited >= 0.05 * run_seconds(run) &&
            (!longest || holdup->waited > longest->waited))
            longest = holdup;
    return longest;
}

/* Others' load is harmless while there are cores to spare, or while the job wants none. */
double is_crowded(const struct run *run, size_t bin, const void *subject)
{
    double job = track_mean(&run->tracks[METRIC_JOB_CORES], bin);
    double outside = run_mean(run, METRIC_BUSY_CORES, bin) - job +
                     cores_of_pct(run, run_mean(run, METRIC_STEAL_PCT, bin));
    double wanted = job + fmax(run_state_share(run, STATE_CORE, bin), 0);

    (void)subject;
    return wanted >= 0.2 && outside >= fmax(0.3, cores_of_pct(run, 15)) &&
           job + outside >= cores_of_pct(run, 90);
}

bool is_blocked_during(const struct episode *episode, const struct run *run)
{
    return !(episode_mean(episode, run, &run->tracks[METRIC_JOB_BLOCKED]) < 0.15);
}

bool is_crowded_during(const struct run *run, struct period period)
{
    double seconds = 0;

    for (struct slice slice = slice_start(&run->grid, period, 0); slice_next(&slice);)
        seconds += is_crowded(run, slice.bin, NULL) > 0 ? slice.seconds : 0;
    return seconds >= period_seconds(period) / 2;
}

void blame_others_memory(struct finding *finding, const struct run *run, size_t bin)
{
    bool is_of_cgroup = run_mean(run, METRIC_SPARE_MIB, bin) <
                        run->machine_mib - run_mean(run, METRIC_USED_MIB, bin);
    double all = run_mean(run, is_of_cgroup ? METRIC_CGROUP_MIB : METRIC_USED_MIB, bin);
    double own = run->tree_count ? run_figure(run, FIGURE_PEAK) : NAN;

    if (!(own < all / 2))
        return;
    memory_append(&finding->text, " ", "Processes outside the job held at least %s.",
                  humanize_mib(all - own).text);
    finding->advice = "Run it with memory of its own, or when those have ended.";
}

double share_of_bin(const struct run *run, size_t bin, const struct track *indicator)
{
    return indicator->bins
               ? indicator->bins[bin].integral / period_seconds(grid_bin(&run->grid, bin))
               : 0;
}

double gpu_is_idle(const struct run *run, size_t bin, const void *subject)
{
    return share_of_bin(run, bin, &((const struct gpu *)subject)->tracks[METRIC_GPU_IDLE]);
}

void leak_add(struct findings *findings, const struct run *run, const char *whose,
              const struct growth *growth, double seconds_left, const char *limit)
{
    int unit = run_seconds(run) >= HOUR ? HOUR : run_seconds(run) >= 2 * MINUTE ? MINUTE : 1;
    /* The growth is taken to have gone on only a little past the time that shows it. */
    double left =
        seconds_left - fmin(period_seconds((struct period){growth->period.end, run->period.end}),
                            period_seconds(growth->period) / 5);
    AUTO_FREE char *outlook = NULL;

    if (growth->has_stopped && left > 0)
        outlook = memory_format(", and later stayed level");
    else if (left > 0)
        outlook = memory_format(". At that pace, memory in use reaches %s in another %s", limit,
                                humanize_seconds(left).text);
    else if (!isnan(left))
        outlook = memory_format(", up to %s", limit);
    struct finding *finding =
        findings_add(findings, run, NULL, NAN, "%s grew steadily by %s %s, from %s to %s%s", whose,
                     humanize_mib(growth->mib_per_s * unit).text,
                     unit == HOUR     ? "an hour"
                     : unit == MINUTE ? "a minute"
                                      : "a second",
                     humanize_mib(growth->first_mib).text, humanize_mib(growth->last_mib).text,
                     outlook ? outlook : "");

    finding->rate = growth->mib_per_s;
    finding->period = growth->period;
}
