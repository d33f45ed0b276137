#include "rules/rules.h"

static void check(struct findings *findings, const struct run *run)
{
    double signal = facts_number(run->facts, "signal"), status = facts_number(run->facts, "status");
    const char *rank = facts_text(run->facts, "failed_rank");
    const struct tree *limited = run_ulimited_tree(run);
    AUTO_FREE char *limit =
        limited
            ? memory_format(", under a ulimit of %s of address space, of which a process had %s",
                            humanize_mib(limited->ulimit_mib).text,
                            humanize_mib(limited->ulimit_used_mib).text)
            : NULL;

    if (status > 0)
        findings_add(findings, run, NULL, run_seconds(run), "%s%s ended %s %.0f%s",
                     rank ? "Rank " : "The job", rank ? rank : "",
                     signal > 0 ? "by signal" : "with status", signal > 0 ? signal : status,
                     limit ? limit : "");
    else if (run_has_failed(run))
        findings_add(findings, run, NULL, run_seconds(run),
                     "The job or its recorder was killed: the run has no end");
}

const struct rule failed_rule = {"failed", OF_JOB, check, .folds_under = "out-of-memory",
                                 .advice =
                                     "See the end of its output, and of the batch system's log."};
