#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    double signal = facts_number(run->facts, "signal"), status = facts_number(run->facts, "status");
    const char *rank = facts_text(run->facts, "failed_rank");

    if (status > 0)
        findings_add(findings, run, NULL, run_seconds(run), "%s%s ended %s %.0f",
                     rank ? "Rank " : "The job", rank ? rank : "",
                     signal > 0 ? "by signal" : "with status", signal > 0 ? signal : status);
    else if (run_has_failed(run))
        findings_add(findings, run, NULL, run_seconds(run),
                     "The job or its recorder was killed: the run has no end");
}

const struct rule failed_rule = {"failed", OF_JOB, check, .folds_under = "out-of-memory",
                                 .advice =
                                     "See the end of its output, and of the batch system's log."};
