#include "analysis/log_spans.h"

#include "analysis/humanize.h"
#include "base/memory.h"
#include "base/message.h"

void log_spans_add(struct log_spans *spans, const char *name, struct period period)
{
    struct log_span *last = spans->count ? &spans->all[spans->count - 1] : NULL;

    if (period.start > period.end)
        return;
    if (!last || strcmp(last->name, name) != 0) {
        *APPEND(spans->all, spans->count) = (struct log_span){memory_format("%s", name), period};
        return;
    }
    last->period = period_around(last->period, period);
}

static int compare_starts(const void *left, const void *right)
{
    return compare_micros(&((const struct log_span *)left)->period.start,
                          &((const struct log_span *)right)->period.start);
}

static void report_apart(const struct log_span *earlier, const struct log_span *later)
{
    if (earlier->period.start < EARLIEST_DATE && later->period.start >= EARLIEST_DATE)
        report("%s and %s do not overlap in time, as the first has no date; give it one with the "
               "--date of its filter, or name it alone",
               earlier->name, later->name);
    else
        report(
            "%s and %s do not overlap in time, but lie %s apart; name the logs of one run at a time",
            earlier->name, later->name,
            humanize_seconds(
                period_seconds((struct period){earlier->period.end, later->period.start}))
                .text);
}

bool log_spans_close(struct log_spans *spans, double longest_pause, struct period *whole)
{
    const struct log_span *latest = spans->all; /* the one that ends last so far */
    double longest = 0;
    bool ok = true;

    SORT(spans->all, spans->count, compare_starts);
    for (size_t i = 0; i < spans->count; i++)
        longest = fmax(longest, period_seconds(spans->all[i].period));
    for (size_t i = 1; i < spans->count && ok; i++) {
        const struct log_span *next = &spans->all[i];

        ok = period_seconds((struct period){latest->period.end, next->period.start}) <=
             fmax(longest_pause, longest);
        if (!ok)
            report_apart(latest, next);
        latest = next->period.end > latest->period.end ? next : latest;
    }
    *whole = spans->count ? (struct period){spans->all->period.start, latest->period.end}
                          : (struct period){INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < spans->count; i++)
        free(spans->all[i].name);
    free(spans->all);
    return ok;
}
