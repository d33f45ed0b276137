#include "plot/layout/frame.h"

#include "base/memory.h"

/* Half the pixels to the next bucket on one side, or if a gap is there, on the other side. */
static float half_step(const struct trace *trace, size_t index, bool forwards,
                       const struct frame *frame)
{
    for (int tries = 0; tries < 2; tries++, forwards = !forwards) {
        size_t later = index + forwards;

        if (later < trace->count && !trace->buckets[later].after_gap)
            return (frame_x(frame, trace->buckets[later].first) -
                    frame_x(frame, trace->buckets[later - 1].last)) /
                   2;
    }
    return 2;
}

struct columns frame_cover(const struct frame *frame, const struct trace *trace, size_t index)
{
    const struct bucket *bucket = &trace->buckets[index];
    bool is_span = bucket->lead > 0;
    float left = frame_x(frame, bucket_start(bucket)) -
                 (is_span ? 0 : half_step(trace, index, false, frame));
    float right =
        frame_x(frame, bucket->last) + (is_span ? 0 : half_step(trace, index, true, frame));
    int first = (int)(fmaxf(left - (float)frame->box.left, 0) + 0.5F);
    int end = (int)(right - (float)frame->box.left + 0.5F), width = box_width(frame->box);

    end = end > first ? end : first + 1;
    return (struct columns){first, end < width ? end : width};
}

double *frame_means(const struct frame *frame, const struct trace *trace)
{
    double *means = memory_resize(NULL, (size_t)box_width(frame->box), sizeof *means);
    struct trace merged = trace_copy(trace);
    int x = 0;

    trace_merge_columns(&merged, frame->from, frame_micros_per_grain(frame));
    for (size_t i = 0; i < merged.count; i++) {
        const struct bucket *bucket = &merged.buckets[i];

        for (struct columns cover = frame_cover(frame, &merged, i); x < cover.end; x++)
            means[x] = bucket->after_gap && x < cover.first ? NAN : bucket_mean(bucket);
    }
    while (x < box_width(frame->box))
        means[x++] = NAN;
    trace_free(&merged);
    return means;
}
