#include "rules/rules.h"

/* Twice as many threads as cores wait for half of their time. A few more than cores do no harm. */
static const double least_waiting = 0.45;

static double running_share(const struct run *run, size_t bin)
{
    double running = 0;

    for (enum state state = 0; state < STATE_CORE; state++)
        running += run_state_share(run, state, bin);
    return running;
}

static double ready_threads(const struct run *run, size_t bin, const void *subject)
{
    (void)subject;
    return run_mean(run, METRIC_JOB_CORES, bin) *
           (1 + run_state_share(run, STATE_CORE, bin) / running_share(run, bin));
}

/* Waiting that others or a quota cause has rules of its own. */
static double has_too_many(const struct run *run, size_t bin, const void *subject)
{
    double job = run_mean(run, METRIC_JOB_CORES, bin);
    double stolen = fmax(cores_of_pct(run, run_mean(run, METRIC_STEAL_PCT, bin)), 0);

    return 1 - job / ready_threads(run, bin, subject) >= least_waiting && job >= 0.8 &&
           !(run_mean(run, METRIC_BUSY_CORES, bin) + stolen > 1.3 * job) &&
           !(run_mean(run, METRIC_THROTTLED, bin) >= 0.1);
}

static void check(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, has_too_many, NULL, 0);
    double cores = episode_mean(&episode, run, &run->tracks[METRIC_JOB_CORES]);
    double threads = episode_share(&episode, run, ready_threads);

    if (episode_matters(run, episode.seconds) && episode.seconds >= run_seconds(run) / 4) {
        struct finding *finding = findings_add(
            findings, run, &episode, NAN,
            "About %.0f threads were ready to run on %.0f core%s %s, so each waited for one for %s of that time",
            threads, cores, cores < 1.5 ? "" : "s", episode.phrase,
            humanize_share(1 - cores / threads).text);

        if (cores < 0.7 * run->cores)
            finding->advice = "Other cores were free, so see how the threads are bound, as by "
                              "mpirun's --bind-to or OMP_PROC_BIND.";
    }
    episode_free(&episode);
}

const struct rule oversubscribed_rule = {
    "oversubscribed", OF_MACHINE, check,
    .advice = "Start no more threads and processes than there are cores; see OMP_NUM_THREADS."};
