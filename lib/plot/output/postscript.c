/* A scene as Encapsulated PostScript, or several as a document, in the middle of letter or A4
 * pages. libplot draws them, text as the outlines of its glyphs; images are put in at the start of
 * its pages. */
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/message.h"
#include "plot/output/pen.h"
#include "plot/picture.h"
#include "plot/scene/font.h"

#include FT_OUTLINE_H

enum { POINTS = 72, PAGE_WIDTH = 612, PAGE_HEIGHT = 792, CURVE_STEPS = 3, BYTES_IN_LINE = 36 };

/* In inches. */
static const double figure_size = 7.75, page_length = 10.25, page_breadth = 7.5;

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

static void write_image(struct output *output, const struct scene *scene, const struct shape *image,
                        double scale)
{
    int width = box_width(image->box), height = box_height(image->box);
    uLong raw = 3 * (uLong)width * (uLong)height, size = compressBound(raw);
    unsigned char *packed = memory_new(size, 1);

    if (compress2(packed, &size, image->pixels, raw, Z_BEST_SPEED) != Z_OK)
        report_fatal("out of memory");
    output_format(output,
                  "gsave %.4f %.4f translate %.6f dup neg scale /DeviceRGB setcolorspace\n"
                  "{ /hex currentfile /ASCIIHexDecode filter def %d %d 8 [1 0 0 1 0 0]\n"
                  "hex /FlateDecode filter false 3 colorimage hex flushfile } exec",
                  PAGE_WIDTH / 2.0 + scale * (image->box.left - scene->width / 2.0),
                  PAGE_HEIGHT / 2.0 - scale * (image->box.top - scene->height / 2.0), scale, width,
                  height);
    for (size_t i = 0; i < size; i++) {
        char *to = output_reserve(output, 3);

        if (i % BYTES_IN_LINE == 0)
            *to++ = '\n';
        *to++ = "0123456789abcdef"[packed[i] >> 4];
        *to++ = "0123456789abcdef"[packed[i] & 15];
        output->at = to;
    }
    output_format(output, ">\ngrestore\n");
    free(packed);
}

/* Writes a line of libplot's, or what must stand in its place. */
static void write_line(struct output *output, struct text line, bool pages, bool turned)
{
    if (text_starts(line, "%%CreationDate")) /* the same data always gives the same file */
        return;
    if (text_is(line, "%%LanguageLevel: 1"))
        line = text_of("%%LanguageLevel: 3"); /* for the images */
    else if (pages && text_starts(line, "%!PS"))
        line = text_of("%!PS-Adobe-3.0");
    else if (pages && text_starts(line, "%%BoundingBox"))
        line = text_of("%%BoundingBox: 0 0 612 792");
    else if (pages && text_starts(line, "%%PageBoundingBox"))
        line = text_of("%%PageBoundingBox: 0 0 612 792");
    else if (turned && text_starts(line, "%%Orientation"))
        line = text_of("%%Orientation: Landscape");
    output_text(output, line);
    output_text(output, text_of("\n"));
}

static void write_document(struct output *output, const struct picture *picture, bool pages)
{
    const struct scene *scene = picture->scenes;
    int longer = scene->width > scene->height ? scene->width : scene->height;
    int shorter = scene->width + scene->height - longer;
    bool turned = pages && scene->width > scene->height;
    double inches = pages ? fmin(page_length, page_breadth * longer / shorter) : figure_size;
    char *drawing = pen_draw_scenes(scene, picture->count, "ps", inches, draw_text);

    for (struct text rest = text_trim(text_of(drawing)), line; text_split(&rest, '\n', &line);) {
        write_line(output, line, pages, turned);
        if (turned && text_is(line, "%%BeginPageSetup"))
            output_format(output, "%d %d translate 90 rotate %d %d translate\n", PAGE_WIDTH / 2,
                          PAGE_HEIGHT / 2, -PAGE_WIDTH / 2, -PAGE_HEIGHT / 2);
        if (!text_is(line, "%%EndPageSetup"))
            continue;
        for (size_t i = 0; i < scene->count; i++)
            if (scene->shapes[i].kind == SHAPE_IMAGE)
                write_image(output, scene, &scene->shapes[i], inches * POINTS / longer);
        scene++;
    }
    free(drawing);
}

void postscript_write(struct output *output, const struct picture *picture)
{
    write_document(output, picture, false);
}

void postscript_write_pages(struct output *output, const struct picture *picture)
{
    write_document(output, picture, true);
}
