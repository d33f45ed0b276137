#include "plot/output/postscript.h"

#include <math.h>

#include "base/memory.h"
#include "base/message.h"
#include "plot/output/encoding.h"
#include "plot/output/pen.h"
#include "plot/scene/font.h"

#include FT_OUTLINE_H

constexpr int PAGE_WIDTH = 612;
constexpr int PAGE_HEIGHT = 792;
constexpr int CURVE_STEPS = 3;
constexpr int BYTES_IN_LINE = 36;

/* In inches. */
static const double figure_size = 7.75, page_length = 10.25, page_breadth = 7.5;

/* All contours of a glyph make one polygon, as libplot leaks compound paths. The polygon returns to
 * its start after each contour, along an edge of no width. */
struct glyph_outline {
    plPlotter *plotter;
    int x, y;
    bool started;
    FT_Vector start, last;
};

static int line_to(const FT_Vector *to, void *context)
{
    struct glyph_outline *outline = context;

    (outline->started ? pl_fcont_r : pl_fmove_r)(outline->plotter, outline->x + (double)to->x / 64,
                                                 outline->y - (double)to->y / 64);
    outline->last = *to;
    return 0;
}

static int move_to(const FT_Vector *to, void *context)
{
    struct glyph_outline *outline = context;

    if (outline->started)
        line_to(&outline->start, outline);
    else
        outline->start = *to;
    line_to(to, outline);
    outline->started = true;
    return 0;
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *context)
{
    const FT_Vector from = ((struct glyph_outline *)context)->last;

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
    struct glyph_outline outline = {.plotter = plotter, .x = x, .y = y};

    FT_Outline_Decompose(&glyph->outline, &steps, &outline);
    if (outline.started)
        line_to(&outline.start, &outline);
    pl_endpath_r(plotter);
}

static void outline_band(plPlotter *plotter, const struct shape *band)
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

/* libplot has no transparency. So that no band hides a spike, outlines go over all
 * fills. */
static size_t draw_bands(plPlotter *plotter, const struct shape *first, const struct shape *end)
{
    const struct shape *band;

    for (band = first; band < end && band->kind == SHAPE_BAND; band++) {
        pen_fill_with(plotter, colour_mix(band->colour, PAPER, band->size));
        outline_band(plotter, band);
    }
    for (end = band, band = first; band < end; band++) {
        pen_stroke_with(plotter, colour_mix(band->colour, PAPER, 0.45F), 0.5);
        outline_band(plotter, band);
    }
    return (size_t)(end - first);
}

static void draw_scene(plPlotter *plotter, const struct scene *scene)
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
        } else if (shape->kind == SHAPE_TEXT) {
            pen_fill_with(plotter, shape->colour);
            font_draw(shape, draw_glyph, plotter);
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

/* Returns, as a new string, libplot's PostScript for scenes of one size, without their images. The
 * longer side of each page is `inches` long. */
static char *draw_pages(const struct scene *scenes, size_t count, double inches)
{
    double scale = inches / fmax(scenes->width, scenes->height);
    char *output = NULL;
    AUTO_FREE char *page = memory_format("letter,xsize=%fin,ysize=%fin", scale * scenes->width,
                                         scale * scenes->height);
    size_t size;

    pen_expect(count_points(scenes, count));
    FILE *stream = open_memstream(&output, &size);
    plPlotter *plotter = pen_open("ps", page, "none", stream);

    for (size_t i = 0; i < count; i++) {
        if (i) {
            pl_closepl_r(plotter);
            pen_open_page(plotter, "ps");
        }
        draw_scene(plotter, &scenes[i]);
    }
    pen_close(plotter);
    if (fclose(stream) != 0 || !output)
        report_fatal("out of memory");
    /* memory_resize registers the block, so that libtelemetry frees it if a call is aborted. */
    return memory_resize(output, size + 1, 1);
}

static void write_image(struct output *output, const struct scene *scene, const struct shape *image,
                        double scale)
{
    int width = box_width(image->box), height = box_height(image->box);
    struct text bytes =
        encoding_deflate((struct text){image->data, 3 * (size_t)width * (size_t)height});
    AUTO_FREE unsigned char *packed = (unsigned char *)bytes.at;

    output_format(output,
                  "gsave %.4f %.4f translate %.6f dup neg scale /DeviceRGB setcolorspace\n"
                  "{ /hex currentfile /ASCIIHexDecode filter def %d %d 8 [1 0 0 1 0 0]\n"
                  "hex /FlateDecode filter false 3 colorimage hex flushfile } exec",
                  PAGE_WIDTH / 2.0 + scale * (image->box.left - scene->width / 2.0),
                  PAGE_HEIGHT / 2.0 - scale * (image->box.top - scene->height / 2.0), scale, width,
                  height);
    for (size_t i = 0; i < bytes.length; i++) {
        char *to = output_reserve(output, 3);

        if (i % BYTES_IN_LINE == 0)
            *to++ = '\n';
        *to++ = "0123456789abcdef"[packed[i] >> 4];
        *to++ = "0123456789abcdef"[packed[i] & 15];
        output->at = to;
    }
    output_format(output, ">\ngrestore\n");
}

/* Writes a line of libplot's output, with its DSC comments corrected. */
static void write_line(struct output *output, struct text line, bool pages, bool landscape)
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
    else if (landscape && text_starts(line, "%%Orientation"))
        line = text_of("%%Orientation: Landscape");
    output_text(output, line);
    output_text(output, text_of("\n"));
}

void postscript_write(struct output *output, const void *subject)
{
    const struct picture *picture = subject;
    const struct scene *scene = picture->scenes;
    int longer = scene->width > scene->height ? scene->width : scene->height;
    int shorter = scene->width + scene->height - longer;
    bool pages = picture->is_paged, landscape = pages && scene->width > scene->height;
    struct paper_size size = paper_points(picture->paper, scene->width, scene->height);
    double inches = picture->paper.unit > 0 ? fmax(size.width, size.height) / POINTS_IN_INCH
                    : pages                 ? fmin(page_length, page_breadth * longer / shorter)
                                            : figure_size;
    AUTO_FREE char *drawing = draw_pages(scene, picture->count, inches);

    for (struct text rest = text_trim(text_of(drawing)), line; text_split(&rest, '\n', &line);) {
        write_line(output, line, pages, landscape);
        if (landscape && text_is(line, "%%BeginPageSetup"))
            output_format(output, "%d %d translate 90 rotate %d %d translate\n", PAGE_WIDTH / 2,
                          PAGE_HEIGHT / 2, -PAGE_WIDTH / 2, -PAGE_HEIGHT / 2);
        if (!text_is(line, "%%EndPageSetup"))
            continue;
        for (size_t i = 0; i < scene->count; i++)
            if (scene->shapes[i].kind == SHAPE_IMAGE)
                write_image(output, scene, &scene->shapes[i], inches * POINTS_IN_INCH / longer);
        scene++;
    }
}
