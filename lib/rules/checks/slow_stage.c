#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    const struct holdup *holdup = longest_holdup(run, HOLDUP_STAGE);

    if (!holdup)
        return;
    findings_add(
        findings, run, &(struct episode){.longest = holdup->period}, holdup->waited,
        "%s was the slowest stage of its pipeline for %s, using %s of a core: %s waited %s of that time %s it",
        holdup->slow, humanize_seconds(holdup->seconds).text,
        humanize_share(holdup->slow_cpu / holdup->seconds).text, holdup->kept,
        humanize_share(holdup->waited / holdup->seconds).text,
        holdup->is_upstream ? "to write to" : "for data from");
}

const struct rule slow_stage_rule = {
    "slow-stage", OF_MACHINE, check,
    .advice =
        "Only that stage can speed the pipeline up. If it computes, give it more threads or less to do."};
