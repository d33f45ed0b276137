#include "rules/leak.h"

#include "analysis/humanize.h"
#include "base/memory.h"

void leak_add(struct findings *findings, const struct run *run, const char *whose,
              const struct growth *growth, double seconds_left, const char *limit)
{
    int unit = run_seconds(run) >= HOUR ? HOUR : run_seconds(run) >= 2 * MINUTE ? MINUTE : 1;
    double left =
        seconds_left - period_seconds((struct period){growth->period.end, run->period.end});
    AUTO_FREE char *outlook = NULL;

    if (left > 0)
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
