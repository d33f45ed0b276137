#include "plot/draw/stack.h"

#include "base/memory.h"

constexpr int COLUMN = 2; /* pixels */

/* Draws a line's means upon the heights of the pixel columns, and adds them to those. */
static void draw_layer(struct scene *scene, const struct frame *frame, const double *means,
                       uint32_t colour, double *heights)
{
    struct shape *band = NULL;

    for (int x = 0; x < box_width(frame->box); x++) {
        if (isnan(means[x])) {
            band = NULL;
            continue;
        }
        struct box box = {frame->box.left + x, (int)lroundf(frame_y(frame, heights[x] + means[x])),
                          frame->box.left + x + 1, (int)lroundf(frame_y(frame, heights[x]))};

        heights[x] += means[x];
        if (!band) {
            band = scene_add(scene, SHAPE_BAND, colour);
            band->size = 1;
        }
        struct box *last = band->count ? &band->boxes[band->count - 1] : NULL;

        if (last && last->top == box.top && last->bottom == box.bottom)
            last->right = box.right;
        else
            *APPEND(band->boxes, band->count) = box;
    }
}

void stack_draw(struct scene *scene, const struct panel *panel, const struct frame *frame)
{
    AUTO_FREE double *heights = memory_new((size_t)box_width(frame->box), sizeof *heights);
    struct frame coarse = *frame;

    coarse.grain *= COLUMN;
    for (size_t i = 0; i < panel->stacked; i++) {
        AUTO_FREE double *means = frame_means(&coarse, &panel->lines[i]->trace);

        draw_layer(scene, frame, means, panel->colours[i], heights);
    }
}
