#include "plot/picture.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/draw/bar_chart.h"
#include "plot/draw/chart.h"
#include "plot/draw/sweep_chart.h"
#include "plot/html/html.h"
#include "plot/output/pdf.h"
#include "plot/output/png.h"
#include "plot/output/postscript.h"
#include "plot/output/svg.h"
#include "plot/output/terminal.h"
#include "plot/scene/resize.h"

static const struct picture_format formats[] = {
    {"png", chart_draw, bar_chart_draw, sweep_chart_draw, png_write},
    {"svg", chart_draw, bar_chart_draw, sweep_chart_draw, svg_write},
    {"pdf", chart_draw, bar_chart_draw, sweep_chart_draw, pdf_write},
    {"ps|eps", chart_draw, bar_chart_draw, sweep_chart_draw, postscript_write},
    {"html|htm", html_draw, bar_chart_draw, sweep_chart_draw_apart, html_write},
    {"term", terminal_draw, bar_chart_draw_text, NULL, NULL},
};

const struct picture_format *picture_format_for(const char *type)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (text_among(text_of(type), formats[i].types))
            return &formats[i];
    return NULL;
}

void picture_free(struct picture *picture)
{
    for (size_t i = 0; i < picture->count; i++)
        scene_free(&picture->scenes[i]);
    free(picture->scenes);
    free(picture->text);
    free(picture->caption);
}

static void write_text(struct output *output, const void *picture)
{
    output_text(output, text_of(((const struct picture *)picture)->text));
}

/* False, and reported, if there would be too many pixels. */
static bool take_resolution(struct picture *picture)
{
    struct scene *scene = picture->scenes;
    struct paper_size size = paper_pixels(picture->paper, scene->width, scene->height);

    if (size.width > PICTURE_SIZES.right || size.height > PICTURE_SIZES.bottom) {
        report("%.0fx%.0f pixels are more than the limit of %dx%d; give a lower --dpi", size.width,
               size.height, PICTURE_SIZES.right, PICTURE_SIZES.bottom);
        return false;
    }
    scene_resize(scene, (int)lround(size.width), (int)lround(size.height));
    return true;
}

/* Returns what writes the picture, or NULL if it cannot be drawn. */
static file_writer *draw(struct picture *picture, struct dataset *dataset,
                         const struct picture_format *format)
{
    const struct request *request = dataset->request;
    picture_drawer *drawer = request->against       ? format->draw_sweep
                             : dataset->table_count ? format->draw_bars
                             : request->has_pages   ? chart_draw_pages
                                                    : format->draw;

    *picture = (struct picture){.paper = request->paper, .is_paged = request->has_pages};
    if (!drawer(picture, dataset) ||
        (format->write == png_write && picture->paper.unit != 0 && !take_resolution(picture)))
        return NULL;
    return picture->text ? write_text : format->write;
}

bool picture_save(struct dataset *dataset, const struct picture_format *format, const char *path)
{
    struct picture picture;
    file_writer *writer = draw(&picture, dataset, format);
    bool saved = writer && atomic_write(path, writer, &picture);

    picture_free(&picture);
    return saved;
}

bool picture_compose(struct dataset *dataset, const struct picture_format *format, char **text)
{
    struct picture picture;
    file_writer *writer = draw(&picture, dataset, format);

    if (writer)
        *text = output_compose(writer, &picture);
    picture_free(&picture);
    return writer;
}
