/* A scene as SVG. libplot draws the shapes. It has no images, and its text is Latin-1, so those two
 * are written here, under and over its drawing. */
#include "plot/output/svg.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "plot/output/pen.h"
#include "plot/picture.h"

static void write_base64(struct output *output, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t at = 0; at < size; at += 3) {
        char *to = output_reserve(output, 4);
        uint32_t group = 0;

        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            to[i] = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
        output->at += 4;
    }
}

static void write_image(struct output *output, const struct shape *image)
{
    struct canvas canvas = {box_width(image->box), box_height(image->box), image->pixels};
    struct output png;

    output_open(&png, OUTPUT_KEPT);
    png_encode(&png, &canvas);
    output_format(output,
                  "<image x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" "
                  "image-rendering=\"optimizeSpeed\" xlink:href=\"data:image/png;base64,",
                  image->box.left, image->box.top, canvas.width, canvas.height);
    write_base64(output, (unsigned char *)png.buffer, output_held(&png).length);
    output_format(output, "\"/>\n");
    output_close(&png);
}

static void write_text(struct output *output, const struct shape *text, text_escaper *escape)
{
    static const char *const anchors[] = {"start", "middle", "end"};

    output_format(
        output, "<text transform=\"translate(%.1f %.1f)%s\" font-size=\"%.4g\" text-anchor=\"%s\"",
        text->at.x, text->at.y, text->upright ? " rotate(-90)" : "", text->size,
        anchors[text->anchor]);
    output_format(output, text->colour == INK ? ">" : " fill=\"#%06x\">", text->colour);
    escape(output, text->text);
    output_format(output, "</text>\n");
}

void svg_write_images(struct output *output, const struct scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        if (scene->shapes[i].kind == SHAPE_IMAGE)
            write_image(output, &scene->shapes[i]);
}

void svg_write_texts(struct output *output, const struct scene *scene, text_escaper *escape)
{
    output_format(output, "<g font-family=\"DejaVu Sans, Verdana, sans-serif\" fill=\"#%06x\">\n",
                  INK);
    for (size_t i = 0; i < scene->count; i++)
        if (scene->shapes[i].kind == SHAPE_TEXT)
            write_text(output, &scene->shapes[i], escape);
    output_format(output, "</g>\n");
}

void svg_write(struct output *output, const struct picture *picture)
{
    const struct scene *scene = picture->scenes;
    char *drawing = pen_draw_scenes(scene, 1, "svg", 8, NULL);

    output_format(
        output,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
        scene->width, scene->height, scene->width, scene->height);
    svg_write_images(output, scene);
    /* libplot's page is the unit square, and all that is on it is one group. */
    output_format(output, "<g transform=\"scale(%d %d)\">\n", scene->width, scene->height);
    output_text(output, text_between(strstr(drawing, "<g "), strstr(drawing, "</svg>")));
    output_format(output, "</g>\n");
    svg_write_texts(output, scene, utf8_write_markup);
    output_format(output, "</svg>\n");
    free(drawing);
}
