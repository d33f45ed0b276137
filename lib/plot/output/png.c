#include "plot/output/png.h"

#include <math.h>
#include <png.h>
#include <string.h>

#include "base/memory.h"
#include "base/message.h"
#include "plot/output/strokes.h"
#include "plot/scene/font.h"

struct glyph_painter {
    const struct canvas *canvas;
    uint32_t colour;
};

static void paint(unsigned char *pixel, uint32_t colour, unsigned opacity)
{
    for (int i = 0; i < 3; i++)
        pixel[i] = (unsigned char)(((colour >> (16 - 8 * i) & 0xff) * opacity +
                                    pixel[i] * (255 - opacity) + 127) /
                                   255);
}

static void fill_box(const struct canvas *canvas, struct box box, uint32_t colour, float opacity)
{
    for (int y = box.top > 0 ? box.top : 0; y < box.bottom && y < canvas->height; y++)
        for (int x = box.left > 0 ? box.left : 0; x < box.right && x < canvas->width; x++)
            paint(canvas_at(canvas, x, y), colour, (unsigned)(255 * opacity));
}

/* A band's edges are drawn stronger, so that a lone spike catches the eye. */
static void draw_band(const struct canvas *canvas, const struct shape *band)
{
    for (const struct box *box = band->boxes; box < band->boxes + band->count; box++) {
        if (!box_height(*box))
            continue;
        fill_box(canvas, *box, band->colour, band->size);
        fill_box(canvas, (struct box){box->left, box->top, box->right, box->top + 1}, band->colour,
                 0.3F);
        fill_box(canvas, (struct box){box->left, box->bottom - 1, box->right, box->bottom},
                 band->colour, fmaxf(band->size, 0.2F));
    }
}

static void draw_image(const struct canvas *canvas, const struct shape *image)
{
    size_t row_size = 3 * (size_t)box_width(image->box);

    for (int row = 0; row < box_height(image->box); row++)
        memcpy(canvas_at(canvas, image->box.left, image->box.top + row),
               image->pixels + (size_t)row * row_size, row_size);
}

static void draw_glyph(FT_GlyphSlot glyph, int left, int top, void *context)
{
    const struct glyph_painter *painter = context;
    const struct canvas *canvas = painter->canvas;

    if (FT_Render_Glyph(glyph, FT_RENDER_MODE_NORMAL) != 0)
        return;
    for (int row = 0; row < (int)glyph->bitmap.rows; row++) {
        for (int column = 0; column < (int)glyph->bitmap.width; column++) {
            int x = left + glyph->bitmap_left + column, y = top - glyph->bitmap_top + row;

            if (x >= 0 && x < canvas->width && y >= 0 && y < canvas->height)
                paint(canvas_at(canvas, x, y), painter->colour,
                      glyph->bitmap.buffer[row * glyph->bitmap.pitch + column]);
        }
    }
}

static void draw_scene(const struct canvas *canvas, const struct scene *scene)
{
    for (const struct shape *shape = scene->shapes, *end = shape + scene->count; shape < end;
         shape++) {
        const struct shape *first = shape;

        switch (shape->kind) {
        case SHAPE_BOX:
            fill_box(canvas, shape->box, shape->colour, 1);
            break;
        case SHAPE_IMAGE:
            draw_image(canvas, shape);
            break;
        case SHAPE_BAND:
            draw_band(canvas, shape);
            break;
        case SHAPE_STROKE:
            while (shape + 1 < end && shape[1].kind == SHAPE_STROKE)
                shape++;
            strokes_draw(canvas, first, (size_t)(shape - first) + 1);
            break;
        case SHAPE_TEXT:
            font_draw(shape, draw_glyph, &(struct glyph_painter){canvas, shape->colour});
            break;
        }
    }
}

static void on_png_error(png_structp png, const char *message)
{
    (void)png;
    report_fatal("libpng: %s", message);
}

static void *allocate(png_structp png, png_alloc_size_t size)
{
    (void)png;
    return memory_resize(NULL, size, 1);
}

static void release(png_structp png, void *block)
{
    (void)png;
    free(block);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    output_text(png_get_io_ptr(png), (struct text){(char *)bytes, size});
}

static void flush(png_structp png)
{
    output_flush(png_get_io_ptr(png));
}

/* Row filters and a higher level take several times as long, and gain little on a plot. */
void png_encode(struct output *output, const struct canvas *canvas, double dpi)
{
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, on_png_error,
                                                on_png_error, NULL, allocate, release);
    png_infop info = png_create_info_struct(png);

    png_set_write_fn(png, output, write_bytes, flush);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, 1);
    png_set_IHDR(png, info, (png_uint_32)canvas->width, (png_uint_32)canvas->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    png_uint_32 per_metre = (png_uint_32)lround(dpi / 0.0254);

    if (per_metre)
        png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    for (int y = 0; y < canvas->height; y++)
        png_write_row(png, canvas_at(canvas, 0, y));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
}

void png_write(struct output *output, const void *subject)
{
    const struct picture *picture = subject;
    const struct scene *scene = picture->scenes;
    size_t size = 3 * (size_t)scene->width * (size_t)scene->height;
    struct canvas canvas = {scene->width, scene->height, memory_new_huge(size)};

    memset(canvas.pixels, 0xff, size);
    draw_scene(&canvas, scene);
    png_encode(output, &canvas, picture->paper.dpi);
    free(canvas.pixels);
}
