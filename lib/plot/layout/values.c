#include "plot/layout/values.h"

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
