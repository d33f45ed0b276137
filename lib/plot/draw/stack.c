#include "plot/draw/stack.h"

#include "base/memory.h"

constexpr int COLUMN = 2; /* pixels */

/* Adds a line's mean to each pixel column that it covers, and the same as boxes of a band. */
static void draw_layer(struct scene *scene, const struct frame *frame, const struct trace *trace,
                       uint32_t colour, double *heights)
{
    struct shape *band = NULL;
    int done = 0;

    for (size_t i = 0; i < trace->count; i++) {
        struct columns columns = frame_cover(frame, trace, i);
        int first = band && !trace->buckets[i].after_gap ? done : columns.first;

        if (columns.end <= first || first < done)
            continue;
        double below = heights[columns.end - 1], above = below + bucket_mean(&trace->buckets[i]);

        if (!band || first > done) {
            band = scene_add(scene, SHAPE_BAND, colour);
            band->size = 1;
        }
        *APPEND(band->boxes, band->count) =
            (struct box){frame->box.left + first, (int)lroundf(frame_y(frame, above)),
                         frame->box.left + columns.end, (int)lroundf(frame_y(frame, below))};
        for (done = first; done < columns.end; done++)
            heights[done] = above;
    }
}

void stack_draw(struct scene *scene, const struct panel *panel, const struct frame *frame)
{
    AUTO_FREE double *heights = memory_new((size_t)box_width(frame->box) + 1, sizeof *heights);

    for (size_t i = 0; i < panel->count; i++) {
        struct trace *trace = &panel->lines[i]->trace;

        trace_merge_columns(trace, frame->from, COLUMN * frame_micros_per_grain(frame));
        draw_layer(scene, frame, trace, panel->colours[i], heights);
    }
}
