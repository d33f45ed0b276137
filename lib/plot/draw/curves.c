#include "plot/draw/curves.h"

#include "base/memory.h"
#include "plot/scene/stroke.h"

constexpr int BAND_COLUMN = 2; /* pixels */

static const float dot_width = 7;

static bool is_dense(const struct trace *trace, const struct frame *frame)
{
    float pixels = frame_x(frame, trace->whole.last) - frame_x(frame, trace->whole.first);

    return (float)trace->whole.count > 2 * pixels / (float)(frame->grain * frame->grain) + 8 ||
           trace->whole.count > 2 * trace->count;
}

/* The number of buckets from `first` up to the next gap. */
static size_t segment_length(const struct trace *trace, size_t first)
{
    size_t end = first + 1;

    while (end < trace->count && !trace->buckets[end].after_gap)
        end++;
    return end - first;
}

static int edge_between(const struct frame *frame, const struct bucket *a, const struct bucket *b)
{
    return (int)lroundf((frame_x(frame, a->last) + frame_x(frame, bucket_start(b))) / 2);
}

/* The first mean can be of a time before the picture's. */
static float left_of(const struct frame *frame, const struct bucket *bucket)
{
    return fmaxf(frame_x(frame, bucket_start(bucket)), (float)frame->box.left);
}

static void draw_band(struct shape *band, const struct frame *frame, const struct bucket *buckets,
                      size_t count)
{
    band->boxes = memory_new(count, sizeof *band->boxes);
    band->count = count;
    for (size_t i = 0; i < count; i++) {
        const struct bucket *bucket = &buckets[i];
        int left = i ? band->boxes[i - 1].right : (int)left_of(frame, bucket);
        int right = i + 1 < count ? edge_between(frame, bucket, bucket + 1)
                                  : (int)ceilf(frame_x(frame, bucket->last));

        bool is_outside = frame->cuts && (bucket->max < frame->low || bucket->min > frame->high);

        band->boxes[i] =
            (struct box){left, (int)frame_y(frame, bucket->max), right > left ? right : left + 1,
                         (int)frame_y(frame, bucket->min) + !is_outside};
    }
}

/* A band is pale, so a column of it that holds a spike is drawn again in the full colour. */
static void draw_spikes(struct scene *scene, const struct trace *trace, const struct frame *frame,
                        uint32_t colour)
{
    double least = fmax(4 * trace_mean_spread(trace), (frame->high - frame->low) / 10);

    for (size_t i = 0; i < trace->count; i++) {
        const struct bucket *bucket = &trace->buckets[i];
        int x = (int)frame_x(frame, bucket_middle(bucket));

        if (!isnan(trace_spike(trace, i, least)))
            scene_add_box(scene,
                          (struct box){x, (int)frame_y(frame, bucket->max), x + 1,
                                       (int)frame_y(frame, bucket->min) + 1},
                          colour);
    }
}

/* Appends a point, or moves the last one if the line stays level. */
static void add_point(struct shape *stroke, float x, float y)
{
    struct point *end = stroke->points + stroke->count;

    if (stroke->count && end[-1].x == x && end[-1].y == y)
        return;
    if (stroke->count >= 2 && fabsf(end[-1].y - y) < 0.01F && fabsf(end[-2].y - y) < 0.01F)
        end[-1].x = x;
    else
        stroke->points[stroke->count++] = (struct point){x, y};
}

/* Whether a stroke is so small that it would be overlooked. */
static bool is_tiny(const struct shape *stroke)
{
    for (const struct point *point = stroke->points; point < stroke->points + stroke->count;
         point++)
        if (point->x - stroke->points->x >= 2 ||
            fabsf(point->y - stroke->points->y) >= dot_width / 2)
            return false;
    return true;
}

static void trace_stroke(struct shape *stroke, const struct frame *frame,
                         const struct bucket *buckets, size_t count, bool dense)
{
    stroke->points = memory_new(4 * count, sizeof *stroke->points);
    for (const struct bucket *bucket = buckets; bucket < buckets + count; bucket++) {
        float left = left_of(frame, bucket), right = frame_x(frame, bucket->last);
        float y = frame_y_of_line(frame, bucket_mean(bucket));
        /* A mean is a step, if there is room for one. */
        bool is_step =
            bucket->lead > 0 && (!dense || right - left > 2 * BAND_COLUMN * (float)frame->grain);

        if (is_step)
            add_point(stroke, left, y);
        if (!dense && bucket->min < bucket->max) {
            add_point(stroke, (left + right) / 2, frame_y_of_line(frame, bucket->min));
            add_point(stroke, (left + right) / 2, frame_y_of_line(frame, bucket->max));
        } else if (!is_step) {
            add_point(stroke, (left + right) / 2, y);
        }
        if (is_step)
            add_point(stroke, right, y);
    }
    if (is_tiny(stroke)) {
        stroke->count = 1;
        stroke->size = dot_width;
    }
}

void curves_draw(struct scene *scene, const struct panel *panel, const struct frame *frame,
                 size_t first)
{
    size_t measured = panel_measured(panel);
    AUTO_FREE bool *dense = memory_new(panel->count, sizeof *dense);

    for (size_t i = first; i < panel->count; i++) {
        struct trace *trace = &panel->lines[i]->trace;

        if (!(dense[i] = is_dense(trace, frame)))
            continue;
        trace_merge_columns(trace, frame->from, BAND_COLUMN * frame_micros_per_grain(frame));
        for (size_t at = 0, length; at < trace->count; at += length) {
            struct shape *band = scene_add(scene, SHAPE_BAND, panel->colours[i]);

            band->size = fminf(0.3F, 0.5F / (float)measured); /* so that all together stay pale */
            draw_band(band, frame, trace->buckets + at, length = segment_length(trace, at));
        }
    }
    for (size_t i = 0; i < panel->count; i++)
        if (dense[i])
            draw_spikes(scene, &panel->lines[i]->trace, frame, panel->colours[i]);
    /* The first line matters most, so it is drawn last. */
    for (size_t i = panel->count; i-- > first;) {
        const struct trace *trace = &panel->lines[i]->trace;
        bool crowded = measured > 6 || (int)trace->count > box_width(frame->box) / 3;

        for (size_t at = 0, length; at < trace->count; at += length) {
            struct shape stroke = {SHAPE_STROKE, panel->colours[i], .size = crowded ? 4 / 3.0F : 2};

            trace_stroke(&stroke, frame, trace->buckets + at, length = segment_length(trace, at),
                         dense[i]);
            stroke_add(scene, &stroke, panel_pattern(panel, i), frame_top(frame),
                       frame_bottom(frame));
            free(stroke.points);
        }
    }
}
