#include "plot/picture.h"

#include "base/memory.h"
#include "plot/draw/bar_chart.h"
#include "plot/draw/chart.h"
#include "plot/draw/sweep_chart.h"
#include "plot/output/html.h"
#include "plot/output/png.h"
#include "plot/output/postscript.h"
#include "plot/output/svg.h"
#include "plot/output/terminal.h"

static const struct picture_format formats[] = {
    {"png", chart_draw, bar_chart_draw, png_write},
    {"svg", chart_draw, bar_chart_draw, svg_write},
    {"ps|eps", chart_draw, bar_chart_draw, postscript_write},
    {"html|htm", html_draw, bar_chart_draw, html_write},
    {"term", terminal_draw, bar_chart_draw_text, NULL},
};

const struct picture_format picture_pages = {"ps", chart_draw_pages, bar_chart_draw,
                                             postscript_write};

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
}

static void write_text(struct output *output, const void *picture)
{
    output_text(output, text_of(((const struct picture *)picture)->text));
}

bool picture_save(struct dataset *dataset, const struct picture_format *format, const char *path)
{
    struct picture picture = {.is_paged = format == &picture_pages};
    picture_drawer *draw = dataset->request->against ? sweep_chart_draw
                           : dataset->table_count    ? format->draw_bars
                                                     : format->draw;
    bool saved = draw(&picture, dataset) &&
                 atomic_write(path, picture.text ? write_text : format->write, &picture);

    picture_free(&picture);
    return saved;
}
