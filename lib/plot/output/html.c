/* A picture as a fragment of HTML: SVG, what the cursor reads, and the cursor's style and script.
 * libplot's SVG would be ten times the size, so shapes are written here, as relative paths. */
#include <stdlib.h>

#include "base/embed.h"
#include "base/memory.h"
#include "plot/draw/chart.h"
#include "plot/draw/page.h"
#include "plot/output/readout.h"
#include "plot/output/svg.h"
#include "plot/picture.h"

EMBED(cursor_script, "lib/plot/output/cursor.js");
EMBED(cursor_style, "lib/plot/output/cursor.css");

enum { DEFAULT_WIDTH = 1280, MOST_BYTES = 1100000, COARSEST = 256, NO_FILE = -1 };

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

/* In tenths of a pixel. With round caps, a line of no length is a dot. */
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
                      "<path class=\"tplot-band\" fill=\"#%06x\" stroke=\"#%06x\" "
                      "fill-opacity=\"%.2g\"",
                      shape->colour, shape->colour, shape->size);
    else
        output_format(output,
                      "<path class=\"tplot-line\" transform=\"scale(.1)\" stroke=\"#%06x\" "
                      "stroke-width=\"%.0f\"",
                      shape->colour, 10 * shape->size);
    output_format(output, " d=\"");
}

/* Shapes in a row that look alike make one path. */
static void write_shapes(struct output *output, const struct scene *scene)
{
    const struct shape *open = NULL;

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
    output_format(output, "%s", open ? "\"/>\n" : "");
}

static void write_fragment(struct output *output, const struct layout *layout)
{
    struct scene scene = {0};

    page_draw(&scene, layout);
    output_format(output,
                  "<div class=\"tplot\" tabindex=\"0\" role=\"group\" "
                  "aria-label=\"Plot; the arrow keys move a cursor\">\n<style>\n%s</style>\n"
                  "<svg viewBox=\"0 0 %d %d\">\n",
                  cursor_style().at, scene.width, scene.height);
    svg_write_images(output, &scene);
    write_shapes(output, &scene);
    svg_write_texts(output, &scene, readout_write_text);
    output_format(output, "</svg>\n");
    readout_write(output, layout);
    output_format(output, "<script>\n%s</script>\n</div>\n", cursor_script().at);
    scene_free(&scene);
}

/* Returns the fragment as a new string, or NULL if it is too large: an output with no file fails
 * once its buffer is full. */
static char *fragment_within(const struct layout *layout, size_t most)
{
    struct output temporary;

    output_open(&temporary, NO_FILE);
    output_reserve(&temporary, most);
    write_fragment(&temporary, layout);
    char *text = temporary.error ? NULL : text_copy(text_between(temporary.buffer, temporary.at));

    output_close(&temporary);
    return text;
}

/* Noise does not compress, so where there is much of it, it is drawn in wider columns. */
bool html_draw(struct picture *picture, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    struct sheet sheet = {.dataset = dataset,
                          .title = request->title,
                          .width = request->width ? request->width : DEFAULT_WIDTH,
                          .height = request->height,
                          .grain = 1};
    struct panel *panels = panels_arrange(dataset, &sheet.count);
    struct layout layout;

    sheet.panels = panels;
    for (size_t most = MOST_BYTES; !picture->text && chart_lay_out(&layout, &sheet);) {
        picture->text = fragment_within(&layout, most);
        layout_free(&layout);
        if (sheet.grain < COARSEST)
            sheet.grain *= 2;
        else
            most *= 2;
    }
    panels_free(panels, sheet.count);
    return picture->text;
}
