#include "plot/draw/heat_map.h"

#include <stdlib.h>

#include "base/memory.h"

enum { SHADES = 256, MISSING = -1 };

/* Nine points of viridis (van der Walt and Smith, CC0), which also reads right in grey. */
static void make_colours(unsigned char colours[SHADES][3])
{
    static const uint32_t anchors[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                       0x28ae80, 0x5ec962, 0xaddc30, 0xfde725, 0xfde725};

    for (int i = 0; i < SHADES; i++) {
        float place = 8 * (float)i / (SHADES - 1);
        uint32_t colour = colour_mix(anchors[(int)place + 1], anchors[(int)place], fmodf(place, 1));

        for (int channel = 0; channel < 3; channel++)
            colours[i][channel] = (unsigned char)(colour >> (16 - 8 * channel));
    }
}

double heat_map_least_spike(const struct trace *trace, const struct frame *frame)
{
    return fmax(4 * trace_mean_spread(trace), (frame->high - frame->low) / 4);
}

/* A cell shows its mean. That would hide a spike, which shows in its place. */
double heat_map_value(const struct trace *trace, size_t index, double least_spike)
{
    double spike = trace_spike(trace, index, least_spike);

    return isnan(spike) ? bucket_mean(&trace->buckets[index]) : spike;
}

/* Where lines share a row of pixels the highest shows, so that one busy core of thousands does. */
static void shade_row(int *shades, struct trace *trace, const struct frame *frame)
{
    trace_merge_columns(trace, frame->from, frame_micros_per_grain(frame));
    double least_spike = heat_map_least_spike(trace, frame);

    for (size_t i = 0; i < trace->count; i++) {
        double place = frame_place(frame, heat_map_value(trace, i, least_spike));
        int shade = (int)lround(fmin(fmax(place, 0), 1) * (SHADES - 1));
        struct columns cover = frame_cover(frame, trace, i);

        for (int x = cover.first; x < cover.end; x++)
            shades[x] = shade > shades[x] ? shade : shades[x];
    }
}

void heat_map_draw(struct scene *scene, const struct panel *panel, const struct frame *frame)
{
    static const unsigned char blank[3] = {0xff, 0xff, 0xff};
    size_t width = (size_t)box_width(frame->box), height = (size_t)box_height(frame->box);
    size_t count = panel->count - panel->capacities, done = 0;
    unsigned char *pixels = scene_add_image(scene, frame->box), colours[SHADES][3];
    int *shades = memory_new(width, sizeof *shades);

    make_colours(colours);
    for (size_t row = 0; row < height; row++) {
        size_t due = ((row + 1) * count + height - 1) / height;

        for (size_t x = 0; x < width && done < due; x++)
            shades[x] = MISSING;
        for (; done < due; done++)
            shade_row(shades, &panel->lines[done]->trace, frame);
        for (size_t x = 0; x < width; x++)
            memcpy(pixels + 3 * ((height - 1 - row) * width + x),
                   shades[x] == MISSING ? blank : colours[shades[x]], 3);
    }
    free(shades);
}

void heat_map_draw_scale(struct scene *scene, struct box box)
{
    unsigned char *pixel = scene_add_image(scene, box), colours[SHADES][3];

    make_colours(colours);
    for (int y = box_height(box) - 1; y >= 0; y--)
        for (int x = 0; x < box_width(box); x++)
            pixel = mempcpy(pixel, colours[y * (SHADES - 1) / (box_height(box) - 1)], 3);
}
