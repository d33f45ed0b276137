#include "plot/picture.h"

#include "base/atomic_write.h"
#include "base/memory.h"
#include "plot/draw/bar_chart.h"
#include "plot/draw/chart.h"
#include "plot/output/html.h"
#include "plot/output/png.h"
#include "plot/output/postscript.h"
#include "plot/output/svg.h"
#include "plot/output/terminal.h"

static const struct picture_format formats[] = {
    {"png", chart_draw, bar_chart_draw, png_write},
    {"svg", chart_draw, bar_chart_draw, svg_write},
    {"ps|eps", chart_draw, bar_chart_draw, postscript_write},
    {"html|htm", html_draw, bar_chart_draw, svg_write}, /* bars have no cursor, so they are SVG */
    {"term", terminal_draw, bar_chart_draw_text, NULL},
};

const struct picture_format picture_pages = {"ps", chart_draw_pages, bar_chart_draw,
                                             postscript_write_pages};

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

bool picture_save(struct dataset *dataset, const struct picture_format *format, const char *path)
{
    struct picture picture = {0};
    struct output file;
    bool saved = (dataset->table_count ? format->draw_bars : format->draw)(&picture, dataset);

    if (saved) {
        output_open(&file, OUTPUT_KEPT);
        if (picture.text)
            output_text(&file, text_of(picture.text));
        else
            format->write(&file, &picture);
        saved = atomic_write_bytes(path, output_held(&file));
        output_close(&file);
    }
    picture_free(&picture);
    return saved;
}
