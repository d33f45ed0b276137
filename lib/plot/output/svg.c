#include "plot/output/svg.h"

#include <math.h>

#include "base/utf8.h"
#include "plot/output/encoding.h"
#include "plot/output/png.h"

static void write_image(struct output *output, const struct shape *image)
{
    struct canvas canvas = {box_width(image->box), box_height(image->box), image->pixels};
    struct output png;

    output_open(&png, OUTPUT_KEPT);
    png_encode(&png, &canvas, 0);
    output_format(output,
                  "<image x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" "
                  "image-rendering=\"optimizeSpeed\" xlink:href=\"data:image/png;base64,",
                  image->box.left, image->box.top, canvas.width, canvas.height);
    encoding_write_base64(output, output_held(&png));
    output_format(output, "\"/>\n");
    output_close(&png);
}

static void write_band(struct output *output, const struct shape *band)
{
    const struct box *first = band->boxes, *end = first + band->count;
    int y = first->bottom;

    output_format(output, "M%d %d", first->left, y);
    for (const struct box *box = first; box < end; y = box++->top)
        output_format(output, "v%dh%d", box->top - y, box_width(*box));
    for (const struct box *box = end; box-- > first; y = box->bottom)
        output_format(output, "v%dh%d", box->bottom - y, -box_width(*box));
    output_format(output, "z");
}

/* Coordinates are in tenths of a pixel. With round caps, a line of no length is a dot. */
static void write_stroke(struct output *output, const struct shape *stroke)
{
    long x = 0, y = 0;

    for (size_t i = 0; i < stroke->count; i++) {
        long next_x = lroundf(10 * stroke->points[i].x), next_y = lroundf(10 * stroke->points[i].y);

        output_format(output,
                      i == 0   ? "M%ld %ld"
                      : i == 1 ? "l%ld%+ld"
                               : " %ld%+ld",
                      next_x - x, next_y - y);
        x = next_x;
        y = next_y;
    }
    if (stroke->count == 1)
        output_format(output, "h0");
}

static void begin_path(struct output *output, const struct shape *shape)
{
    if (shape->kind == SHAPE_BOX)
        output_format(output, "<path fill=\"#%06x\"", shape->colour);
    else if (shape->kind == SHAPE_BAND)
        output_format(output,
                      "<path fill=\"#%06x\" stroke=\"#%06x\" "
                      "fill-opacity=\"%.2g\" stroke-opacity=\".3\"",
                      shape->colour, shape->colour, shape->size);
    else
        output_format(output,
                      "<path transform=\"scale(.1)\" stroke=\"#%06x\" "
                      "stroke-width=\"%.0f\"",
                      shape->colour, 10 * shape->size);
    output_format(output, " d=\"");
}

/* Consecutive shapes of one kind, colour and size share a <path>. */
static void write_paths(struct output *output, const struct scene *scene)
{
    const struct shape *open = NULL;

    output_format(output, "<g fill=\"none\" stroke-width=\".5\" stroke-linecap=\"round\" "
                          "stroke-linejoin=\"round\">\n");
    for (const struct shape *shape = scene->shapes; shape < scene->shapes + scene->count; shape++) {
        if (shape->kind == SHAPE_TEXT || shape->kind == SHAPE_IMAGE)
            continue;
        if (!open || open->kind != shape->kind || open->colour != shape->colour ||
            open->size != shape->size) {
            output_format(output, "%s", open ? "\"/>\n" : "");
            begin_path(output, open = shape);
        }
        if (shape->kind == SHAPE_BOX)
            output_format(output, "M%d %dh%dv%dh%dz", shape->box.left, shape->box.top,
                          box_width(shape->box), box_height(shape->box), -box_width(shape->box));
        else
            (shape->kind == SHAPE_BAND ? write_band : write_stroke)(output, shape);
    }
    output_format(output, "%s</g>\n", open ? "\"/>\n" : "");
}

static void write_text(struct output *output, const struct shape *text, text_escaper *escape)
{
    static const char *const anchors[] = {"start", "middle", "end"};

    output_format(
        output, "<text transform=\"translate(%.1f %.1f)%s\" font-size=\"%.4g\" text-anchor=\"%s\"",
        text->at.x, text->at.y, text->vertical ? " rotate(-90)" : "", text->size,
        anchors[text->anchor]);
    output_format(output, text->colour == INK ? ">" : " fill=\"#%06x\">", text->colour);
    escape(output, text->text);
    output_format(output, "</text>\n");
}

void svg_write_shapes(struct output *output, const struct scene *scene, text_escaper *escape)
{
    for (size_t i = 0; i < scene->count; i++)
        if (scene->shapes[i].kind == SHAPE_IMAGE)
            write_image(output, &scene->shapes[i]);
    write_paths(output, scene);
    output_format(output, "<g font-family=\"DejaVu Sans, Verdana, sans-serif\" fill=\"#%06x\">\n",
                  INK);
    for (size_t i = 0; i < scene->count; i++)
        if (scene->shapes[i].kind == SHAPE_TEXT)
            write_text(output, &scene->shapes[i], escape);
    output_format(output, "</g>\n");
}

void svg_write(struct output *output, const void *subject)
{
    const struct picture *picture = subject;
    const struct scene *scene = picture->scenes;
    struct paper_size size = paper_points(picture->paper, scene->width, scene->height);

    output_format(
        output,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" ");
    if (picture->paper.unit > 0)
        output_format(output, "width=\"%.3fpt\" height=\"%.3fpt\"", size.width, size.height);
    else
        output_format(output, "width=\"%d\" height=\"%d\"", scene->width, scene->height);
    output_format(
        output,
        " viewBox=\"0 0 %d %d\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
        scene->width, scene->height);
    svg_write_shapes(output, scene, utf8_write_markup);
    output_format(output, "</svg>\n");
}
