#include "plot/layout/values.h"

#include "base/memory.h"

struct value_axis values_complete(struct value_axis axis, double low, double high)
{
    axis.low = axis.has_low ? axis.low : low;
    axis.high = axis.has_high ? axis.high : high;
    if (axis.low < axis.high)
        return axis;
    /* The data has one value, or lies wholly outside the one end that is given. */
    if (!axis.is_logarithmic && axis.has_high)
        axis.low = axis.high - fmax(fabs(axis.high), 1);
    else if (!axis.is_logarithmic)
        axis.high = axis.low + fmax(fabs(axis.low), 1);
    else if (axis.has_high)
        axis.low = axis.high / 10;
    else
        axis.high = 10 * (axis.low = isfinite(axis.low) ? axis.low : 1);
    return axis;
}

void values_choose(struct frame *frame, struct ticks *ticks, struct value_axis axis, int wanted)
{
    frame->low = axis.low;
    frame->high = axis.high;
    frame->is_logarithmic = axis.is_logarithmic;
    frame->cuts = axis.has_low || axis.has_high || axis.is_logarithmic;
    (axis.is_logarithmic ? ticks_for_logarithms : ticks_for_values)(ticks, &frame->low,
                                                                    &frame->high, wanted);
    if (!axis.has_low && !axis.has_high)
        return;
    frame->low = axis.has_low ? axis.low : frame->low;
    frame->high = axis.has_high ? axis.high : frame->high;
    ticks_within(ticks, frame->low, frame->high, axis.is_logarithmic, wanted);
}

static bool is_of_gpus(const struct panel *panel)
{
    const struct line *line = panel->lines[0];

    return strstr(line->entity->keys, "gpu") || strstr(line->quantity->name, "util_pct");
}

static double least_positive(const struct panel *panel)
{
    double least = INFINITY;

    for (size_t i = 0; i < panel->count; i++)
        FOR_EACH (bucket, panel->lines[i]->trace.buckets, panel->lines[i]->trace.count)
            least = fmin(least, values_least_positive(bucket));
    return least;
}

void values_fit_panel(struct panel *panel, const struct unit *unit, struct bucket all)
{
    bool from_zero = panel->stacked || (unit && strcmp(unit->symbol, "°C") != 0);
    double low = panel->scale * (from_zero ? fmin(all.min, 0) : all.min);
    double high = panel->scale * (from_zero ? fmax(all.max, 0) : all.max);

    /* Percentages keep one of two scales, so that an idle machine never looks busy. A sum of
     * rounded ones may pass 100 a little. */
    if (unit && strcmp(unit->symbol, "%") == 0 && all.max <= 101)
        high = all.max <= 20 && !is_of_gpus(panel) ? 20 : 100;
    if (panel->axis.is_logarithmic) {
        low = panel->scale * least_positive(panel);
    } else if (high - low <= 1e-9 * fabs(high)) {
        double margin = fmax(fabs(high) / 10, 1);

        low -= from_zero ? 0 : margin;
        high += margin;
    }
    panel->axis = values_complete(panel->axis, low, high);
}
