#include "rules/rules.h"

/* Of the run, that balance would save. Sampling, and the first and last moments, give a few points.
 */
static const double least_saving = 0.15;

/* The rank that is least in MPI sets the pace, and the others wait for it. With the work shared out
 * evenly, all would be in MPI as little as that one. */
static void check(struct findings *findings, const struct run *run)
{
    const struct activity *activity = &run->activity;
    const struct rank *slowest = activity->ranks, *idlest = activity->ranks;
    double mean = 0;

    if (activity->rank_count < 2)
        return;
    FOR_EACH (rank, activity->ranks, activity->rank_count) {
        mean += rank_mpi_share(rank) / (double)activity->rank_count;
        slowest = rank_mpi_share(rank) < rank_mpi_share(slowest) ? rank : slowest;
        idlest = rank_mpi_share(rank) > rank_mpi_share(idlest) ? rank : idlest;
    }
    double saving = mean - rank_mpi_share(slowest), seconds = saving * times_total(&slowest->times);
    enum state order[STATES];

    if (!(saving >= least_saving) || !episode_matters(run, 2 * seconds))
        return;
    times_rank_states(&slowest->times, order);
    AUTO_FREE char *others = activity->rank_count > 2
                                 ? memory_format(", and all %zu ranks %s on average",
                                                 activity->rank_count, humanize_share(mean).text)
                                 : NULL;
    struct finding *finding = findings_add(
        findings, run, NULL, seconds,
        "Rank %s spent %s of its time in MPI%s, waiting for rank %s, which spent %s there and was "
        "mostly %s. Balance would save about %s (%s)",
        idlest->name, humanize_share(rank_mpi_share(idlest)).text, others ? others : "",
        slowest->name, humanize_share(rank_mpi_share(slowest)).text, state_kinds[order[0]].words,
        humanize_seconds(seconds).text, humanize_share(seconds / run_seconds(run)).text);

    finding_add_key(finding, "rank", slowest->name);
    if (slowest->times.in[STATE_CORE] > least_saving * times_total(&slowest->times))
        finding->advice =
            "That rank had to share its core, so first give each rank one of its own.";
}

const struct rule imbalance_rule = {
    "imbalance", OF_JOB, check, .folds_under = "blocked",
    .advice = "Share the work out evenly, or see whether that rank's host is slow or shared."};
