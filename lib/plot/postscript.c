/* A scene as Encapsulated PostScript, in the middle of a letter or A4 page. libplot draws it, text
 * as the outlines of its glyphs; images are put in at the start of its page. */
#include <math.h>
#include <stdlib.h>

#include "plot/font.h"
#include "plot/pen.h"
#include "plot/picture.h"

#include FT_OUTLINE_H

enum { POINTS = 72, PAGE_WIDTH = 612, PAGE_HEIGHT = 792, CURVE_STEPS = 3, BYTES_IN_LINE = 36 };

static const double inches = 7.75;

/* All contours of a glyph make one polygon, as libplot leaks compound paths. It goes back to its
 * start after each, along an edge of no width. */
struct tracer {
    plPlotter *plotter;
    int x, y;
    bool started;
    FT_Vector start, last;
};

static int line_to(const FT_Vector *to, void *context)
{
    struct tracer *tracer = context;

    (tracer->started ? pl_fcont_r : pl_fmove_r)(tracer->plotter, tracer->x + (double)to->x / 64,
                                                tracer->y - (double)to->y / 64);
    tracer->last = *to;
    return 0;
}

static int move_to(const FT_Vector *to, void *context)
{
    struct tracer *tracer = context;

    if (tracer->started)
        line_to(&tracer->start, tracer);
    else
        tracer->start = *to;
    line_to(to, tracer);
    tracer->started = true;
    return 0;
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *context)
{
    const FT_Vector from = ((struct tracer *)context)->last;

    for (long i = 1, n = CURVE_STEPS; i <= n; i++) {
        long a = (n - i) * (n - i), b = 2 * i * (n - i), c = i * i;

        line_to(&(FT_Vector){(a * from.x + b * control->x + c * to->x) / (n * n),
                             (a * from.y + b * control->y + c * to->y) / (n * n)},
                context);
    }
    return 0;
}

/* A TrueType font has no cubic curves. */
static void draw_glyph(FT_GlyphSlot glyph, int x, int y, void *plotter)
{
    static const FT_Outline_Funcs steps = {
        .move_to = move_to, .line_to = line_to, .conic_to = conic_to};
    struct tracer tracer = {.plotter = plotter, .x = x, .y = y};

    FT_Outline_Decompose(&glyph->outline, &steps, &tracer);
    if (tracer.started)
        line_to(&tracer.start, &tracer);
    pl_endpath_r(plotter);
}

static void draw_text(plPlotter *plotter, const struct shape *text)
{
    pen_fill_with(plotter, text->colour);
    font_draw(text, draw_glyph, plotter);
}

static void write_image(struct output *output, const struct scene *scene, const struct shape *image)
{
    double scale = inches * POINTS / fmax(scene->width, scene->height);
    int width = box_width(image->box), height = box_height(image->box);
    size_t size = 3 * (size_t)width * (size_t)height;

    output_format(output,
                  "gsave %.4f %.4f translate %.6f dup neg scale /DeviceRGB setcolorspace\n"
                  "%d %d 8 [1 0 0 1 0 0] currentfile /ASCIIHexDecode filter false 3 colorimage",
                  PAGE_WIDTH / 2.0 + scale * (image->box.left - scene->width / 2.0),
                  PAGE_HEIGHT / 2.0 - scale * (image->box.top - scene->height / 2.0), scale, width,
                  height);
    for (size_t i = 0; i < size; i++) {
        char *to = output_reserve(output, 3);

        if (i % BYTES_IN_LINE == 0)
            *to++ = '\n';
        *to++ = "0123456789abcdef"[image->pixels[i] >> 4];
        *to++ = "0123456789abcdef"[image->pixels[i] & 15];
        output->at = to;
    }
    output_format(output, ">\ngrestore\n");
}

void postscript_write(struct output *output, const struct scene *scene)
{
    char *drawing = pen_draw_scene(scene, "ps", inches, draw_text);

    for (struct text rest = text_trim(text_of(drawing)), line; text_split(&rest, '\n', &line);) {
        if (text_is(line, "%%LanguageLevel: 1"))
            line = text_of("%%LanguageLevel: 2"); /* for the images */
        /* The same data always gives the same file. */
        if (!text_starts(line, "%%CreationDate"))
            output_format(output, "%.*s\n", (int)line.length, line.at);
        for (size_t i = 0; text_is(line, "%%EndPageSetup") && i < scene->count; i++)
            if (scene->shapes[i].kind == SHAPE_IMAGE)
                write_image(output, scene, &scene->shapes[i]);
    }
    free(drawing);
}
