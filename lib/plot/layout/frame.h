/* Where times and values lie in a panel's rectangle. */
#pragma once

#include <math.h>

#include "plot/data/trace.h"
#include "plot/scene/scene.h"

/* In heights of a frame. A line to a point so far outside it is as good as upright. */
constexpr double FAR_PLACE = 1000;

struct frame {
    struct box box;
    int64_t from, to; /* the times at its left and right edge, in microseconds */
    double low, high; /* the values near its bottom and top, in the lines' own unit */
    float inset;      /* pixels from the edges to those, so that the border hides no line */
    int grain;        /* pixels in a column of time: 1, or more to make HTML smaller */
    bool is_logarithmic;
    bool cuts; /* values may lie outside, and are not drawn then */
};

static inline float frame_x(const struct frame *frame, int64_t time)
{
    return (float)(frame->box.left + (double)(time - frame->from) /
                                         (double)(frame->to - frame->from) * box_width(frame->box));
}

/* The y of a place from 0, for `low`, to 1, for `high`. */
static inline float frame_y_of_place(const struct frame *frame, double place)
{
    return (float)frame->box.bottom - frame->inset -
           (float)place * ((float)box_height(frame->box) - 2 * frame->inset);
}

/* On a logarithmic axis, 0 and less lie far below. */
static inline double frame_place(const struct frame *frame, double value)
{
    if (frame->is_logarithmic)
        return value > 0 ? log(value / frame->low) / log(frame->high / frame->low) : -FAR_PLACE;
    return (value - frame->low) / (frame->high - frame->low);
}

/* The y of a point of a line, which may lie outside a frame that cuts. */
static inline float frame_y_of_line(const struct frame *frame, double value)
{
    return frame_y_of_place(
        frame, fmin(fmax(frame_place(frame, value), -FAR_PLACE), frame->cuts ? FAR_PLACE : 1));
}

/* The y of the edge of an area, which stays within the range. */
static inline float frame_y(const struct frame *frame, double value)
{
    return frame_y_of_place(frame, fmin(fmax(frame_place(frame, value), 0), 1));
}

/* Where lines are cut off: just outside the range. */
static inline float frame_top(const struct frame *frame)
{
    return frame_y_of_place(frame, 1) - 0.01F;
}

static inline float frame_bottom(const struct frame *frame)
{
    return frame_y_of_place(frame, 0) + 0.01F;
}

static inline double frame_micros_per_grain(const struct frame *frame)
{
    return (double)(frame->to - frame->from) / box_width(frame->box) * frame->grain;
}

struct columns {
    int first, end;
};

/* The pixel columns, counted from the frame's left, that a bucket of a finished trace covers: the
 * time that its means are of, or else up to half-way to its neighbours. */
struct columns frame_cover(const struct frame *frame, const struct trace *trace, size_t index);

/* Returns, as a new array, the mean of a finished trace in each pixel column, or NaN. */
double *frame_means(const struct frame *frame, const struct trace *trace);
