#include "plot/picture.h"

#include <stdlib.h>

#include "base/atomic_write.h"
#include "base/memory.h"
#include "plot/draw/bar_chart.h"
#include "plot/draw/chart.h"

static bool draw_scene(struct picture *picture, struct dataset *dataset)
{
    return chart_draw(APPEND(picture->scenes, picture->count), dataset);
}

static bool draw_pages(struct picture *picture, struct dataset *dataset)
{
    return chart_draw_pages(&picture->scenes, &picture->count, dataset);
}

static void write_text(struct output *output, const struct picture *picture)
{
    output_text(output, text_of(picture->text));
}

static const struct picture_format formats[] = {
    {"png", draw_scene, png_write},           {"svg", draw_scene, svg_write},
    {"ps|eps", draw_scene, postscript_write}, {"html|htm", html_draw, write_text},
    {"term", terminal_draw, write_text},
};

const struct picture_format picture_pages = {"ps", draw_pages, postscript_write_pages};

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
    struct picture_format chosen = dataset->table_count ? bar_chart_format(format) : *format;
    bool saved = chosen.draw(&picture, dataset);

    if (saved) {
        output_open(&file, OUTPUT_KEPT);
        chosen.write(&file, &picture);
        saved = atomic_write_bytes(path, output_held(&file));
        output_close(&file);
    }
    picture_free(&picture);
    return saved;
}
