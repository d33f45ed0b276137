#include "marks/trend.h"

#include "base/period.h"

constexpr int PAUSE = MICROS / 10;

bool trend_add(struct trend *trend, struct line_number number, int64_t total, int64_t time)
{
    double value = number.value;

    trend->has_other |= number.is_other;
    if (isnan(value))
        return false;
    trend->has_fraction |= !number.is_whole;
    trend->always_has_total = (!trend->count || trend->always_has_total) && (double)total >= value;
    trend->reaches_total |= (double)total == value;
    trend->total = total;
    /* Two counters have one word, and this is the outer one again. */
    bool is_outer = trend->restarts && value > trend->left_at && trend->last < trend->left_at / 2;

    if (!trend->count++) {
        trend->first = value;
        trend->pause = PAUSE + 1;
    } else if (value == trend->last) {
        trend->repeats++;
        return false;
    } else if (value > trend->last && !is_outer) {
        trend->rises++;
        trend->held += time == trend->time && trend->pause > PAUSE;
        trend->span += time - trend->time;
    } else if (!is_outer && (value <= trend->first || value < trend->last / 4)) {
        trend->restarts++;
        trend->left_at = trend->last;
    } else {
        trend->falls++;
    }
    if (time != trend->time && trend->count > 1)
        trend->pause = time - trend->time;
    trend->time = time;
    trend->last = value;
    return true;
}

bool trend_advances(const struct trend *trend)
{
    long least = trend->has_fraction ? 5 : trend->always_has_total ? 1 : 2;

    return !trend->has_other && !trend->falls && trend->first >= 0 &&
           trend->rises >= least * (trend->restarts + 1);
}
