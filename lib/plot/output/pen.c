#include "plot/output/pen.h"

#include <sys/mman.h>

#include "base/memory.h"
#include "base/message.h"

/* Well above what libplot takes for the largest bitmap that it is given, and for a vector point. */
constexpr int BYTES_FOR_PLOTTER = 32 << 20;
constexpr int BYTES_FOR_POINT = 512;

void pen_expect(size_t points)
{
    size_t size = BYTES_FOR_PLOTTER + BYTES_FOR_POINT * points;
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (trial == MAP_FAILED)
        report_fatal("out of memory");
    munmap(trial, size);
}

void pen_open_page(plPlotter *plotter, const char *type)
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
    pen_open_page(plotter, type);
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

void pen_stroke_with(plPlotter *plotter, uint32_t colour, double width)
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
    pen_stroke_with(plotter, stroke->colour, stroke->size);
    pl_fmove_r(plotter, points->x, points->y);
    for (size_t i = 1; i < count; i++)
        pl_fcont_r(plotter, points[i].x, points[i].y);
    pl_endpath_r(plotter);
}
