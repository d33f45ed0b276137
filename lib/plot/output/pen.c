#include "plot/output/pen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/message.h"

/* Well above what libplot takes for the largest bitmap that it is given, and for a vector point. */
enum { BYTES_FOR_PLOTTER = 32 << 20, BYTES_FOR_POINT = 512 };

void pen_expect(size_t points)
{
    memory_expect(BYTES_FOR_PLOTTER + BYTES_FOR_POINT * points);
}

static void open_page(plPlotter *plotter, const char *type)
{
    if (!plotter || pl_openpl_r(plotter) < 0)
        report_fatal("libplot cannot draw %s", type);
    pl_capmod_r(plotter, "round");
    pl_joinmod_r(plotter, "round");
}

plPlotter *pen_open(const char *type, const char *size, const char *paper, FILE *stream)
{
    const char *const parameters[][2] = {
        {strcmp(type, "pnm") == 0 ? "BITMAPSIZE" : "PAGESIZE", size},
        {"BG_COLOR", paper},
        {"ROTATION", "0"},
        {"EMULATE_COLOR", "no"},
        {"PNM_PORTABLE", "no"},
        {"MAX_LINE_LENGTH", "500"},
    };
    plPlotterParams *list = pl_newplparams();

    for (size_t i = 0; i < COUNT(parameters); i++)
        pl_setplparam(list, parameters[i][0], (void *)parameters[i][1]);
    plPlotter *plotter = stream ? pl_newpl_r(type, NULL, stream, NULL, list) : NULL;

    pl_deleteplparams(list);
    open_page(plotter, type);
    return plotter;
}

void pen_close(plPlotter *plotter)
{
    pl_closepl_r(plotter);
    pl_deletepl_r(plotter);
}

/* libplot's channels have 16 bits. */
static int channel(uint32_t colour, int shift)
{
    return (int)(colour >> shift & 0xff) * 0x101;
}

static void stroke_with(plPlotter *plotter, uint32_t colour, double width)
{
    pl_pentype_r(plotter, 1);
    pl_filltype_r(plotter, 0);
    pl_pencolor_r(plotter, channel(colour, 16), channel(colour, 8), channel(colour, 0));
    pl_flinewidth_r(plotter, width);
}

void pen_fill_with(plPlotter *plotter, uint32_t colour)
{
    pl_pentype_r(plotter, 0);
    pl_filltype_r(plotter, 1);
    pl_fillcolor_r(plotter, channel(colour, 16), channel(colour, 8), channel(colour, 0));
}

void pen_draw_stroke(plPlotter *plotter, const struct shape *stroke, const struct point *points,
                     size_t count)
{
    if (stroke->count == 1) {
        pen_fill_with(plotter, stroke->colour);
        pl_fcircle_r(plotter, points->x, points->y, stroke->size / 2);
        return;
    }
    stroke_with(plotter, stroke->colour, stroke->size);
    pl_fmove_r(plotter, points->x, points->y);
    for (size_t i = 1; i < count; i++)
        pl_fcont_r(plotter, points[i].x, points[i].y);
    pl_endpath_r(plotter);
}

static void trace_band(plPlotter *plotter, const struct shape *band)
{
    const struct box *first = band->boxes, *end = first + band->count;

    pl_move_r(plotter, first->left, first->bottom);
    for (const struct box *box = first; box < end; box++) {
        pl_cont_r(plotter, box->left, box->top);
        pl_cont_r(plotter, box->right, box->top);
    }
    for (const struct box *box = end; box-- > first;) {
        pl_cont_r(plotter, box->right, box->bottom);
        pl_cont_r(plotter, box->left, box->bottom);
    }
    pl_endpath_r(plotter);
}

/* libplot has no transparency. So that no band hides another's spike, outlines go over all
 * fills. */
static size_t draw_bands(plPlotter *plotter, const struct shape *first, const struct shape *end)
{
    const struct shape *band;

    for (band = first; band < end && band->kind == SHAPE_BAND; band++) {
        pen_fill_with(plotter, colour_mix(band->colour, PAPER, band->size));
        trace_band(plotter, band);
    }
    for (end = band, band = first; band < end; band++) {
        stroke_with(plotter, colour_mix(band->colour, PAPER, 0.45F), 0.5);
        trace_band(plotter, band);
    }
    return (size_t)(end - first);
}

static void draw_scene(plPlotter *plotter, const struct scene *scene, text_drawer *draw_text)
{
    pl_space_r(plotter, 0, scene->height, scene->width, 0);
    for (const struct shape *shape = scene->shapes, *end = shape + scene->count; shape < end;
         shape++) {
        if (shape->kind == SHAPE_BOX) {
            pen_fill_with(plotter, shape->colour);
            pl_box_r(plotter, shape->box.left, shape->box.top, shape->box.right, shape->box.bottom);
        } else if (shape->kind == SHAPE_BAND) {
            shape += draw_bands(plotter, shape, end) - 1;
        } else if (shape->kind == SHAPE_STROKE) {
            pen_draw_stroke(plotter, shape, shape->points, shape->count);
        } else if (shape->kind == SHAPE_TEXT && draw_text) {
            draw_text(plotter, shape);
        }
    }
}

/* A letter counts as the points of its outline. */
static size_t count_points(const struct scene *scenes, size_t count)
{
    size_t points = 0;

    for (const struct scene *scene = scenes; scene < scenes + count; scene++)
        for (const struct shape *shape = scene->shapes; shape < scene->shapes + scene->count;
             shape++)
            points += shape->kind == SHAPE_TEXT    ? 32 * strlen(shape->text)
                      : shape->kind == SHAPE_IMAGE ? 0
                                                   : 4 + shape->count;
    return points;
}

char *pen_draw_scenes(const struct scene *scenes, size_t count, const char *type, double inches,
                      text_drawer *draw_text)
{
    double scale = inches / fmax(scenes->width, scenes->height);
    char *output = NULL;
    char *page = memory_format("letter,xsize=%fin,ysize=%fin", scale * scenes->width,
                               scale * scenes->height);
    size_t size;

    pen_expect(count_points(scenes, count));
    FILE *stream = open_memstream(&output, &size);
    plPlotter *plotter = pen_open(type, page, "none", stream);

    for (size_t i = 0; i < count; i++) {
        if (i) {
            pl_closepl_r(plotter);
            open_page(plotter, type);
        }
        draw_scene(plotter, &scenes[i], draw_text);
    }
    pen_close(plotter);
    if (fclose(stream) != 0 || !output)
        report_fatal("out of memory");
    free(page);
    /* Now it is a block of ours, which libtelemetry frees if a call is cut short. */
    return memory_resize(output, size + 1, 1);
}
