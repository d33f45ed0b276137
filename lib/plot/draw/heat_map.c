#include "plot/draw/heat_map.h"

#include "base/memory.h"

constexpr int SHADES = 256;

/* Nine points of viridis (van der Walt and Smith, CC0), which also reads right in grey. */
uint32_t heat_map_colour(int step, int steps)
{
    static const uint32_t anchors[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                       0x28ae80, 0x5ec962, 0xaddc30, 0xfde725, 0xfde725};
    int shade = step * (SHADES - 1) / (steps - 1);
    float place = 8 * (float)shade / (SHADES - 1);

    return colour_mix(anchors[(int)place + 1], anchors[(int)place], fmodf(place, 1));
}

double heat_map_least_spike(const struct trace *trace, const struct frame *frame)
{
    return fmax(4 * trace_mean_spread(trace), (frame->high - frame->low) / 4);
}

double *heat_map_row(struct line *const *lines, size_t count, const struct frame *frame)
{
    double *highest = memory_resize(NULL, (size_t)box_width(frame->box), sizeof *highest);

    for (int x = 0; x < box_width(frame->box); x++)
        highest[x] = NAN;
    for (size_t line = 0; line < count; line++) {
        const struct trace *trace = &lines[line]->trace;
        double least_spike = heat_map_least_spike(trace, frame);

        for (size_t i = 0; i < trace->count; i++) {
            double spike = trace_spike(trace, i, least_spike);
            double value = isnan(spike) ? bucket_mean(&trace->buckets[i]) : spike;
            struct columns cover = frame_cover(frame, trace, i);

            for (int x = cover.first; x < cover.end; x++)
                highest[x] = highest[x] > value ? highest[x] : value;
        }
    }
    return highest;
}

static void paint_row(const struct canvas *canvas, int y, struct line *const *lines, size_t count,
                      const struct frame *frame, const uint32_t *colours)
{
    uint32_t colour = PAPER;

    for (size_t i = 0; i < count; i++)
        trace_merge_columns(&lines[i]->trace, frame->from, frame_micros_per_grain(frame));
    AUTO_FREE double *highest = heat_map_row(lines, count, frame);

    for (int x = 0; x < canvas->width; x++) {
        if (isnan(highest[x]))
            colour = PAPER;
        else if (!x || highest[x] != highest[x - 1])
            colour =
                colours[lround(fmin(fmax(frame_place(frame, highest[x]), 0), 1) * (SHADES - 1))];
        canvas_set(canvas, x, y, colour);
    }
}

struct canvas heat_map_draw(struct scene *scene, const struct panel *panel,
                            const struct frame *frame)
{
    struct canvas canvas = scene_add_image(scene, frame->box);
    size_t height = (size_t)canvas.height, done = 0;
    uint32_t colours[SHADES];

    for (int i = 0; i < SHADES; i++)
        colours[i] = heat_map_colour(i, SHADES);
    for (int y = canvas.height - 1; y >= 0; y--) {
        size_t due = ((height - (size_t)y) * panel_measured(panel) + height - 1) / height;

        if (done < due)
            paint_row(&canvas, y, panel->lines + done, due - done, frame, colours);
        else
            memcpy(canvas_at(&canvas, 0, y), canvas_at(&canvas, 0, y + 1),
                   3 * (size_t)canvas.width);
        done = due;
    }
    return canvas;
}
