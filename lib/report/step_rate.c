#include "report/step_rate.h"

#include "analysis/humanize.h"
#include "base/memory.h"

char *step_rate_describe(const struct run *run, const struct phases *phases)
{
    const struct phase *steps = phases_find_steps(phases);
    const struct facts *facts = run->facts;
    double at = facts_number(facts, "counter_at"), total = facts_number(facts, "counter_total");
    double rate = steps ? 1 / steps->figures[FIGURE_EACH] : NAN;
    char *text = NULL;

    if (steps && isfinite(rate))
        memory_append(&text, "",
                      rate >= 1 ? "%.0f of '%.30s', at %s a second"
                                : "%.0f of '%.30s', at one in %s",
                      steps->figures[FIGURE_COUNT], steps->name,
                      rate >= 1 ? humanize_number(rate).text : humanize_seconds(1 / rate).text);
    if (steps && text && !isnan(steps->figures[FIGURE_WORK]))
        memory_append(&text, ", ", "which is %s of work a second",
                      humanize_metric(steps->figures[FIGURE_WORK]).text);
    if (steps && text && steps->figures[FIGURE_TOTAL] < run_seconds(run) / 2)
        memory_append(&text, ", ", "in %s of the run",
                      humanize_share(steps->figures[FIGURE_TOTAL] / run_seconds(run)).text);
    if (facts_text(facts, "counter") &&
        (facts_is(facts, "state", "running") || facts_tell_of_failure(facts)))
        memory_append(&text, "; ", "%s '%.30s' %.0f of %.0f",
                      facts_is(facts, "state", "running") ? "now at" : "got to",
                      facts_text(facts, "counter"), at, total);
    if (facts_text(facts, "left_s"))
        memory_append(&text, ", ", "with about %s left of those",
                      humanize_seconds(facts_number(facts, "left_s")).text);
    return text;
}

char *step_rate_describe_found(const struct run *run)
{
    const char *found = facts_text(run->facts, "found"),
               *note = facts_text(run->facts, "found_note");
    char *text = NULL;

    if (note)
        memory_append(&text, "", "%s.", note);
    if (found)
        memory_append(&text, " ", "The %s were found in the output, and not given%s", found,
                      facts_text(run->facts, "found_options") ? ". These options give the same:"
                                                              : ".");
    return text;
}
